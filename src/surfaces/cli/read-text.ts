import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../adapters/decode-text.ts";
import { codeOf, HardwonError, messageOf } from "../../core/errors.ts";

/** The text of a file however it was saved, or of stdin for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    return decodeText(path === "-" ? await buffer(process.stdin) : await readFile(path));
  } catch (error) {
    const cause = codeOf(error) === "ENOENT" ? "it does not exist" : messageOf(error);
    throw new HardwonError("invalid_input", `Can't read ${path}: ${cause}.`, "Check the path.");
  }
}
