import { type Invocation, isRecord, isShell } from "../../calls/index.ts";

/** Parameters that say whose, or which record: `email`, `order_id`. */
const IDENTIFYING = /(?:^|_)(?:u?u?ids?|email|phone|address|user|customer|account|number|card|recipient)$/;
/** Parameters that say which thing, or how much: `selector`, `amount`. */
const POINTING =
  /(?:^|_)(?:names?|selector|xpath|locator|ref|element|text|query|amount|price|total|quantity)$/;

/** What a setting looks like: `utf-8`, `false`, `5000`, `application/json`. */
const SETTING = /^(?:\w[\w./:+-]{0,60})?$/;

/** Words that show by their form whose they are: a CSS id, an XPath, another locator, an e-mail address, a long number. */
const TASK_WORD =
  /^#[a-z][\w-]*|^\(?\/\/[\w*]+\[|^(?:xpath|css|text)=|^[\w.+-]+@[\w-]+(?:\.[a-z]{2,})+$|^\d{12,}$/i;

/** Whether the value of a tool's parameter belongs to one task, however many sessions were given that task. */
export function isTaskValue(name: string, value: string): boolean {
  return identifies(name, value) || POINTING.test(snakeCase(name)) || !SETTING.test(value);
}

/** Whether the value of a tool's parameter names a person or a record. */
export function identifies(name: string, value: string): boolean {
  return IDENTIFYING.test(snakeCase(name)) || isRecord(value);
}

/** The values in a call that belong to its task. On a command line only their form can tell. */
export function taskValuesOf(invocation: Invocation): string[] {
  if (isShell(invocation))
    return invocation.args.filter((arg) => TASK_WORD.test(arg) || (/^\w[\w-]*$/.test(arg) && isRecord(arg)));
  return Object.entries(invocation.settings).flatMap(([name, value]) =>
    isTaskValue(name, value) ? value : [],
  );
}

function snakeCase(name: string): string {
  return name
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/\W/g, "_")
    .toLowerCase();
}
