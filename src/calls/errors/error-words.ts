const MOST_WORDS = 16;
/** Paths, addresses, and anything with a digit in it but an error code such as `E404` or `403`. */
const VARYING = /[\\/@]|^(?![A-Z]{0,4}\d{3,4}$).*\d/;

/** The words of an error's line that stay the same from one occurrence to the next, in lower case. */
export function errorWords(line: string, operands: readonly string[] = [], most = MOST_WORDS): string[] {
  const echoed = new Set(operands.flatMap(wordsIn));
  const words = wordsIn(line.replace(/<\/?tool_use_error>/g, " "));
  return words
    .filter(
      (word, index) =>
        !VARYING.test(word) && !echoed.has(word) && (!/^\d/.test(word) || isStatus(words, index)),
    )
    .map((word) => word.toLowerCase())
    .slice(0, most);
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_\\/@](?:[\p{L}\p{N}_\\/@]|[.-](?=[\p{L}\p{N}]))*/gu) ?? [];
}

function isStatus(words: readonly string[], index: number): boolean {
  return (
    /^[45]\d\d$/.test(words[index] ?? "") && /^(?:http|status|error|code)$/i.test(words[index - 1] ?? "http")
  );
}
