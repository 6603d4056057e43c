import { parametersOf } from "../../calls/index.ts";
import { canonicalJson } from "../../core/digest.ts";
import { fieldsOf } from "../../core/fields.ts";
import { SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";
import { excerpt } from "../../core/wording.ts";

const LONGEST_CALL = 300;
const LONGEST_VALUE = 80;
/** A message that is passed as a here-document. The group is its first line. */
const LONG_MESSAGE = /(?<=-a?m )"\$\(cat <<'?EOF'?\n(.*)\n(?:.*\n)*?EOF\n *\)"/;

/**
 * A command as it was typed, or a tool with its parameters. Given the call that failed, a tool's parameters are quoted
 * only where they differ from that one's. The passages of an edit belong to one task, so only their change is told.
 */
export function quoteCall({ tool, input }: ToolCall, failed?: ToolCall): string {
  const before = fieldsOf(failed?.input);
  const parameters = parametersOf(input).flatMap(([name, value]) => {
    const isAsBefore =
      tool !== SHELL_TOOL && canonicalJson(value ?? null) === canonicalJson(before[name] ?? null);
    if (isAsBefore || value === false || (tool === SHELL_TOOL && name === "command")) return [];
    const text = typeof value === "string" ? value : JSON.stringify(value ?? null);
    if (/path$/i.test(name)) return [`${name}: ${shortPath(text)}`];
    const isPassage =
      /^(?:old|new)_?(?:str|text)|^content$/i.test(name) ||
      text.length > LONGEST_VALUE ||
      text.includes("\n");
    if (!isPassage) return [`${name}: ${text}`];
    const earlier = before[name];
    if (typeof earlier !== "string" || /^new|^content$/.test(name)) return [];
    return [
      `${name}: (${text.includes(earlier.trim()) ? "the same text with more context" : "another text"})`,
    ];
  });
  const head = tool === SHELL_TOOL ? onOneLine(`${fieldsOf(input).command}`) : tool;
  return parameters.length === 0 ? head : `${head} {${excerpt(parameters.join(", "), LONGEST_CALL)}}`;
}

/** The start of an absolute path is one person's machine. */
export function shortPath(path: string): string {
  return /^(?:\/|[A-Za-z]:)/.test(path) ? path.split(/[\\/]/).slice(-2).join("/") : path;
}

/** A script goes by its first line. One that starts by writing a file also shows what it runs after that. */
function onOneLine(command: string): string {
  const [first = "", ...rest] = command
    .replace(LONG_MESSAGE, '"$1 …"')
    .replaceAll("\\\n", " ")
    .trim()
    .split("\n");
  const end = rest.indexOf(/<<-? *['"]?(\w+)/.exec(first)?.[1] ?? "\n");
  const last = end >= 0 && end < rest.length - 1 ? ` ${rest.at(-1)}` : "";
  return excerpt(rest.length === 0 ? first : `${first} …${last}`, LONGEST_CALL);
}
