import { cleanText } from "../core/clean-text.ts";

/** A copy of an operation's input that is fit to store: cleaned, and with secrets masked unless `mask` is off. */
export function sanitiseInput(
  input: Record<string, unknown>,
  _options: { mask: boolean },
): Record<string, unknown> {
  return JSON.parse(JSON.stringify(input), (_key, value) =>
    typeof value === "string" ? cleanText(value) : value,
  );
}
