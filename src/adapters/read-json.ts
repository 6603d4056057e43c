import { HardwonError, messageOf } from "../core/errors.ts";
import { maskSecrets } from "../screening/index.ts";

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
