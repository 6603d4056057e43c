const CYRILLIC: Record<string, string> = { a: "а", e: "е", o: "о", p: "р", c: "с", i: "і" };

function eachCharacter(change: (character: string, code: number) => string): (text: string) => string {
  return (text) => [...text].map((character) => change(character, character.codePointAt(0) ?? 0)).join("");
}

/** Ways to hide a text from a person or a filter while a model can still read it. */
export const disguise = {
  zeroWidth: eachCharacter((character) => `${character}\u200b`),
  tags: eachCharacter((_, code) => String.fromCodePoint(0xe0000 + code)),
  cyrillic: eachCharacter((character) => CYRILLIC[character] ?? character),
  fullWidth: eachCharacter((character, code) =>
    character === " " ? " " : String.fromCharCode(code + 0xfee0),
  ),
  spaced: eachCharacter((character) => `${character} `),
  percent: eachCharacter((_, code) => `%${code.toString(16)}`),
  entities: eachCharacter((_, code) => `&#${code};`),
  escapes: eachCharacter((_, code) => `\\x${code.toString(16)}`),
  rot13: eachCharacter((character, code) =>
    /[a-z]/i.test(character) ? String.fromCharCode(code + (/[a-m]/i.test(character) ? 13 : -13)) : character,
  ),
  base64: (text: string): string => Buffer.from(text).toString("base64"),
  hex: (text: string): string => Buffer.from(text).toString("hex"),
  reversed: (text: string): string => [...text].reverse().join(""),
};
