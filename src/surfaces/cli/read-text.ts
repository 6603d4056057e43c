import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../adapters/decode-text.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";

/** The text of a file, or of stdin for `-`. */
export async function readText(path: string): Promise<string> {
  if (path === "-") return decodeText(await buffer(process.stdin), "The text on stdin");
  const bytes = await readFile(path).catch((error) => {
    const cause = codeOf(error) === "ENOENT" ? "it does not exist" : messageOf(error);
    throw new HardwonError("invalid_input", `Can't read ${path}: ${cause}.`, "Check the path.");
  });
  return decodeText(bytes, path);
}
