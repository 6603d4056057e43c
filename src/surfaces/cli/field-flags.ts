import { Option } from "commander";
import { HardwonError } from "../../core/errors.ts";
import { type JsonSchema, typesOf } from "../../operations/json-schema.ts";
import { readJson } from "../read-json.ts";

/** The flags for one field of an operation's input: `--max-tokens <number>` for `max_tokens`. */
export function fieldFlags(name: string, schema: JsonSchema, required = false): Option[] {
  const flag = `--${name.replaceAll("_", "-")}`;
  const help = `${describeField(schema)}${required ? " (required)" : ""}`.trim();
  const types = typesOf(schema);

  if (types.join() === "boolean") {
    return [new Option(flag, help), new Option(`--no-${flag.slice(2)}`, `the opposite of ${flag}`)];
  }
  if (types.includes("string")) return [new Option(`${flag} <${schema.enum ? "choice" : "text"}>`, help)];
  if (takesNumber(types)) {
    return [new Option(`${flag} <number>`, help).argParser((text) => readNumber(text, flag))];
  }
  if (types.includes("array")) {
    const items = (schema.items ?? {}) as JsonSchema;
    const ofText = typesOf(items).includes("string");
    const readText = (text: string): string[] => (items.enum ? text.split(/\s*,\s*/) : [text]);
    const option = new Option(`${flag} <${ofText ? "text" : "json"}>`, `${help} (repeatable)`.trim());
    return [
      option.argParser((text, earlier: unknown[] = []) =>
        earlier.concat(ofText ? readText(text) : readJson(text, flag)),
      ),
    ];
  }
  const option = new Option(`${flag} <key=value|json>`, `${help} (repeatable)`.trim());
  return [option.argParser((text, earlier: object = {}) => ({ ...earlier, ...readPairs(text, flag) }))];
}

/** The value of a field that was given by position. One that takes anything takes a JSON object, or else text. */
export function readArgument(name: string, schema: JsonSchema, text: string): unknown {
  const types = typesOf(schema);
  if (types.includes("string")) return text;
  if (takesNumber(types)) return readNumber(text, name);
  return /^\s*\{\s*["}]/.test(text) ? readJson(text, name) : text;
}

function takesNumber(types: string[]): boolean {
  return types.includes("number") || types.includes("integer");
}

export function describeField(schema: JsonSchema): string {
  const choices = schema.enum ?? (schema.items as JsonSchema | undefined)?.enum;
  return [
    schema.description,
    choices && `(${choices.join(", ")})`,
    schema.default !== undefined && `(default: ${JSON.stringify(schema.default)})`,
  ]
    .filter(Boolean)
    .join(" ");
}

function readNumber(text: string, flag: string): number {
  const value = Number(text);
  if (text.trim() !== "" && Number.isFinite(value)) return value;
  throw new HardwonError("invalid_input", `${flag} takes a number, not "${text}".`, "For example: 10.");
}

const LITERALS = new Map([
  ["true", true],
  ["false", false],
  ["null", null],
]);

/** As in `lang=python,go`. A version range or a sentence may have a comma too, and is one value. */
const LIST_OF_NAMES = /^[\w.+#-]+(?:,[\w.+#-]+)+$/;

/** A value that looks like a number stays text, because version 3.10 is not version 3.1. */
function readPairs(text: string, flag: string): object {
  if (text.trimStart().startsWith("{")) return readJson(text, flag) as object;
  const equals = text.indexOf("=");
  if (equals < 1) {
    throw new HardwonError(
      "invalid_input",
      `${flag} takes key=value or a JSON object, not "${text}".`,
      `For example: ${flag} os=linux.`,
    );
  }
  const [key, value] = [text.slice(0, equals).trim(), text.slice(equals + 1).trim()];
  if (flag === "--environment" && LIST_OF_NAMES.test(value)) return { [key]: value.split(",") };
  return { [key]: LITERALS.has(value) ? LITERALS.get(value) : value };
}
