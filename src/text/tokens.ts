const CHARACTERS_PER_TOKEN = 4;
const FIRST_WIDE_CHARACTER = 0x2e80;
const NOT_ASCII = /[^\0-\x7f]/;

/**
 * About how many tokens a language model reads in `text`: one for four ASCII characters, for two of
 * another alphabet, or for one of CJK.
 */
export function estimateTokens(text: string): number {
  if (!NOT_ASCII.test(text)) return Math.ceil(text.length / CHARACTERS_PER_TOKEN);
  let characters = 0;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    characters += code < 0x80 ? 1 : code < FIRST_WIDE_CHARACTER ? 2 : CHARACTERS_PER_TOKEN;
  }
  return Math.ceil(characters / CHARACTERS_PER_TOKEN);
}
