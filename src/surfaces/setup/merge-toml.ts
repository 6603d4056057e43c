import { isDeepStrictEqual } from "node:util";
import { parse, stringify, TomlError } from "smol-toml";

const OUR_TABLE = /^\s*\[\s*mcp_servers\s*\.\s*["']?hardwon["']?\s*[.\]]/;
const ANY_TABLE = /^\s*\[/;

/**
 * A TOML config with Hardwon's server set to `entry`, or removed. Lines are cut and appended so that comments
 * stay, and the result is parsed to prove that nothing else changed.
 */
export function mergeTomlServer(
  text: string,
  entry: { command: string; args: string[] } | undefined,
): string {
  const { ours, rest } = split(text);
  const wanted = entry && { ...ours, ...entry };
  if (isDeepStrictEqual(ours, wanted)) return text;

  const newline = text.includes("\r\n") ? "\r\n" : "\n";
  const kept = withoutOurTable(text);
  const table = wanted
    ? `${stringify({ mcp_servers: { hardwon: wanted } }).trim()}\n`.replaceAll("\n", newline)
    : "";
  const merged = kept === "" || table === "" ? kept + table : `${kept}${newline}${table}`;

  const after = split(merged);
  if (isDeepStrictEqual(after, { ours: wanted, rest })) return merged;
  throw new SyntaxError("mcp_servers is written in a form that can't be edited safely");
}

function withoutOurTable(text: string): string {
  const kept: string[] = [];
  let inOurs = false;
  for (const line of text.split(/(?<=\n)/)) {
    if (ANY_TABLE.test(line)) {
      // The blank line above the table came with it.
      if (!inOurs && OUR_TABLE.test(line) && kept.at(-1)?.trim() === "") kept.pop();
      inOurs = OUR_TABLE.test(line);
    }
    if (!inOurs || line.trimStart().startsWith("#")) kept.push(line);
  }
  return kept.join("");
}

function split(text: string): { ours: object | undefined; rest: unknown } {
  try {
    const { mcp_servers = {}, ...settings } = structuredClone(parse(text, { integersAsBigInt: "asNeeded" }));
    const { hardwon, ...servers } = mcp_servers as Record<string, object | undefined>;
    return { ours: hardwon, rest: [settings, servers] };
  } catch (error) {
    throw error instanceof TomlError ? new SyntaxError(`it is not valid TOML on line ${error.line}`) : error;
  }
}
