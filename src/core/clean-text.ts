// biome-ignore-start lint/suspicious/noControlCharactersInRegex: control characters are what this file removes
const TERMINAL_CODE =
  /\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2048}(?:\x07|\x1b\\)|[()][0-9A-B]|[=>78M])/g;
const CONTROL_CHARACTER = /[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f]/g;
// biome-ignore-end lint/suspicious/noControlCharactersInRegex: see above

/** Removes what no store or terminal should be handed: NUL bytes, terminal codes and broken surrogates. */
export function cleanText(text: string): string {
  return text.replace(TERMINAL_CODE, "").replace(CONTROL_CHARACTER, "").toWellFormed();
}
