import { readFile } from "node:fs/promises";
import { buffer } from "node:stream/consumers";
import { decodeText } from "../../adapters/decode-text.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import { maskSecrets } from "../../screening/mask-secrets.ts";

/** `subject` names the text in a refusal, such as "--metadata". */
export function readJson(text: string, subject: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw new HardwonError(
      "invalid_input",
      `${subject} is not valid JSON: ${maskSecrets(messageOf(error))}.`,
      `Put double quotes around names and strings, and single quotes around the whole: '{"query": "…"}'.`,
    );
  }
}

/** The text of a file however it was saved, or of stdin for `-`. */
export async function readText(path: string): Promise<string> {
  try {
    return decodeText(path === "-" ? await buffer(process.stdin) : await readFile(path));
  } catch (error) {
    throw new HardwonError("invalid_input", `Can't read ${path}: ${messageOf(error)}.`, "Check the path.");
  }
}
