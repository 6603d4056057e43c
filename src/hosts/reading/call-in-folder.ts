import { posix } from "node:path";
import { fieldsOf, stringOf } from "../../core/fields.ts";
import { recordedCall, SHELL_TOOL, type ToolCall } from "../../core/records/run.ts";

/** What shell tools call the parameter that says where to run. */
const FOLDER_FIELDS = ["workdir", "working_directory", "dir_path", "directory", "cwd"];
const ABSOLUTE = /^(?:\/|[A-Za-z]:\/)/;
const MOVES_BY_ITSELF = /^cd ["']?(?:[/~]|[A-Za-z]:)/;

/**
 * A call as it is recorded, with a folder parameter spelled as a `cd`, since the folder may be what made it work.
 * In a session at /shop, `{ cmd: "npm test", workdir: "/shop/web" }` is `cd web && npm test`.
 */
export function callInFolder(tool: string, input: unknown, sessionFolder: string | undefined): ToolCall {
  const call = recordedCall(tool, input);
  if (call.tool !== SHELL_TOOL) return call;
  const fields = fieldsOf(input);
  const given = stringOf(...FOLDER_FIELDS.map((name) => fields[name]));
  const command = stringOf(fieldsOf(call.input).command);
  if (command === undefined) return call;
  const stays = given === undefined || MOVES_BY_ITSELF.test(command);
  const way = stays ? "." : wayTo(plainPath(given), sessionFolder && plainPath(sessionFolder));
  if (way === ".") return call;
  return { ...call, input: { ...fieldsOf(call.input), command: `cd ${quoted(way)} && ${command}` } };
}

/** Relative where the folder lies inside the session's, so that it reads the same in every checkout. */
function wayTo(folder: string, from: string | undefined): string {
  if (!from || !ABSOLUTE.test(folder)) return folder;
  const fold = (path: string): string => (from.startsWith("/") ? path : path.toLowerCase());
  const inside = from.endsWith("/") ? from : `${from}/`;
  return fold(`${folder}/`).startsWith(fold(inside)) ? folder.slice(inside.length) || "." : folder;
}

/** With forward slashes, which every shell takes. The transcript may be another system's, and may give a URL. */
function plainPath(written: string): string {
  const path = written.startsWith("file://")
    ? unescapeUrl(written.replace(/^file:\/\/(?:\/(?=[A-Za-z]:))?/, ""))
    : written;
  return posix.normalize(path.replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
}

function unescapeUrl(path: string): string {
  return path.replace(/(?:%[0-9a-f]{2})+/gi, (bytes) =>
    Buffer.from(bytes.replaceAll("%", ""), "hex").toString(),
  );
}

function quoted(folder: string): string {
  const path = folder.startsWith("-") ? `./${folder}` : folder;
  if (/^[\w~+=:./-]+$/.test(path)) return path;
  // PowerShell and POSIX shells escape an apostrophe differently, and both take it within double quotes.
  return path.includes("'") && !/["$`!]/.test(path) ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}
