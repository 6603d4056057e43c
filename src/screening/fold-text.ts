import { lazy } from "../core/lazy.ts";
import { inUnicodeForm } from "../text/index.ts";

/** Characters that take no room on a screen: zero-width ones, direction marks, tags and variation selectors. */
const INVISIBLE = lazy(() => /\p{Default_Ignorable_Code_Point}/gu);
const ACCENT = /[\u0300-\u036f]/g;
const NOT_ASCII = /[^\0-\x7f]/g;

/** For each plain character, those of other scripts that are drawn like it and that Unicode does not normalise to it. */
const LOOK_ALIKES: Record<string, string> = {
  a: "аАαΑɑᴀ",
  b: "ВΒьЬʙ",
  c: "сСϲϹᴄ",
  d: "ԁᴅđ",
  e: "еЕΕεᴇ",
  f: "ꜰ",
  g: "ɡɢց",
  h: "һНΗʜհ",
  i: "іІιΙıɩɪ",
  j: "јЈᴊ",
  k: "кКκΚᴋ",
  l: "ӏʟł",
  m: "мМΜᴍ",
  n: "пΝηոɴ",
  o: "оОοΟσօᴏø",
  p: "рРρΡᴘ",
  q: "ԛ",
  r: "гʀ",
  s: "ѕЅꜱ",
  t: "тТτΤᴛ",
  u: "υսᴜ",
  v: "νѵᴠ",
  w: "ԝωᴡ",
  x: "хХχΧ",
  y: "уУΥγʏ",
  z: "Ζᴢ",
  "'": "‘’ʼ",
  '"': "“”„",
  "-": "‐‒–—−",
  "<": "‹〈⟨˂ᐸ",
  ">": "›〉⟩˃ᐳ",
  "/": "⁄∕",
  "|": "∣│ǀ",
};
const PLAIN = lazy(
  () =>
    new Map(
      Object.entries(LOOK_ALIKES).flatMap(([plain, others]) =>
        [...others].map((other): [string, string] => [other.normalize("NFKD"), plain]),
      ),
    ),
);

/** The text without invisible characters, accents or decorative letter forms. Every script stays readable. */
export function plainForm(text: string): string {
  if (text.search(NOT_ASCII) < 0) return text;
  return inUnicodeForm(text.replace(INVISIBLE(), ""), "NFKD").replace(ACCENT, "").normalize("NFC");
}

/** The text as a reader of Latin script takes it, with look-alikes replaced. For matching only. */
export function foldText(text: string): string {
  return plainForm(text).replace(NOT_ASCII, (character) => PLAIN().get(character) ?? character);
}
