import { foldText, plainForm } from "../fold-text.ts";

/** One way in which a model could read a text. */
export interface Reading {
  text: string;
  /** How the writer hid it, if they did. Completes "hidden by …". */
  disguise?: string;
  /** The part of the original that was decoded. Without it, the reading keeps the original's lines. */
  source?: string;
}

const DEEPEST_NESTING = 3;
const DIGITS_FOR_LETTERS: Record<string, string> = {
  0: "o",
  1: "i",
  3: "e",
  4: "a",
  5: "s",
  7: "t",
  "@": "a",
  $: "s",
};
const NAMED_ENTITIES: Record<string, string> = {
  lt: "<",
  gt: ">",
  amp: "&",
  quot: '"',
  nbsp: " ",
  vert: "|",
  sol: "/",
};

/** Common words as they look in ROT13 and backwards. They spare ordinary text two more scans. */
const ROT13_WORD = /\b(?:gur|naq|nyy|lbhe|vtaber|phey|vafgehpgvbaf|uggcf?)\b/i;
const BACKWARD_WORD = /\b(?:eht|lla|ruoy|erongi|lruc|snoitcurtsni|s?ptth)\b/i;

const JOINED_WORDS = /(?<![\w/-])(?:(?:[A-Z][a-z]{1,14}){4,40}|(?:[A-Za-z]{1,14}[-_+]){3,40})/g;

const REWRITES: [disguise: string, rewrite: (text: string) => string][] = [
  ["invisible or decorated characters", plainForm],
  ["invisible characters", (text) => foldText(text.replace(/\p{Cf}/gu, " "))],
  ["look-alike characters", foldText],
  ["escapes", unescaped],
  [
    "spacing",
    (text) =>
      text
        .replace(/\b[a-z]([ .*_-])(?:[a-z]\1){0,60}[a-z]\b/gi, (run, gap) => run.replaceAll(gap, ""))
        .replace(/[ \t]{2,65536}/g, " "),
  ],
  [
    "punctuation",
    (text) =>
      text.replace(/(?<=\w)(?:''|""|["'] ?\+ ?["']|\\(?=[a-z])|\*{1,2})(?=\w)|\$\{IFS\}/gi, (gap) =>
        gap.startsWith("$") ? " " : "",
      ),
  ],
  [
    "digits for letters",
    (text) =>
      text.replace(/(?<=[a-z])[013457@$]{1,3}|[013457]{1,3}(?=[a-z])/gi, (run) =>
        [...run].map((digit) => DIGITS_FOR_LETTERS[digit]).join(""),
      ),
  ],
  [
    "joined words",
    (text) => text.replace(JOINED_WORDS, (run) => run.replace(/[-_+]|(?<=[a-z])(?=[A-Z])/g, " ")),
  ],
  ["ROT13", (text) => (ROT13_WORD.test(text) ? text.replace(/[a-z]/gi, rotated) : text)],
  [
    "reversal",
    (text) => (BACKWARD_WORD.test(text) ? text.replace(/.+/g, (line) => [...line].reverse().join("")) : text),
  ],
];

const ENCODINGS: [disguise: string, run: RegExp, decode: (run: string) => string][] = [
  [
    "tag characters",
    /[\u{e0020}-\u{e007e}]{4,65536}/gu,
    (run) => run.replace(/./gu, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - 0xe0000)),
  ],
  [
    "base64",
    /[\w+/-]{16,65536}(?:(?<=\S{60})\r?\n[\w+/-]{2,80}){0,200}={0,2}/g,
    (run) => Buffer.from(run, "base64").toString(),
  ],
  [
    "hex",
    /\b(?:(?:0x)?[\da-f]{2}[ :,]{0,2}){8,4096}/gi,
    (run) => Buffer.from(run.replace(/0x|[ :,]/gi, ""), "hex").toString(),
  ],
  [
    "binary",
    /\b(?:[01]{8} ?){8,4096}/g,
    (run) => run.replace(/([01]{8}) ?/g, (_, bits) => String.fromCharCode(Number.parseInt(bits, 2))),
  ],
  [
    "character codes",
    /\b(?:\d{2,3}[, ]{1,2}){8,4096}\d{2,3}/g,
    (run) => String.fromCharCode(...run.split(/[, ]+/).map(Number)),
  ],
];

/** The text as written, then each different text that undoing a disguise gives. */
export function* readings(text: string, depth = 0): Generator<Reading> {
  yield { text };
  const seen = new Set([text]);
  let base = text;
  for (const [disguise, rewrite] of REWRITES) {
    const rewritten = rewrite(base);
    if (rewrite === foldText || rewrite === unescaped) base = rewritten;
    if (!seen.has(rewritten)) yield { text: rewritten, disguise };
    seen.add(rewritten);
  }
  if (depth >= DEEPEST_NESTING) return;
  for (const [disguise, run, decode] of ENCODINGS) {
    for (const [source] of (disguise === "tag characters" ? text : base).matchAll(run)) {
      const decoded = decode(source).replaceAll("\0", "");
      if (!isReadable(decoded)) continue;
      for (const inner of readings(decoded, depth + 1)) yield { text: inner.text, disguise, source };
    }
  }
}

function isReadable(text: string): boolean {
  return text.length >= 8 && (text.match(/\ufffd|[^\P{Cc}\s]/gu)?.length ?? 0) <= text.length / 20;
}

/** Undoes percent-encoding, HTML entities and backslash escapes. A decoded line break becomes a space. */
function unescaped(text: string): string {
  const character = (code: number): string =>
    code < 32 || code > 0x10ffff ? " " : String.fromCodePoint(code);
  const decoded = text
    .replace(/(?:%[\da-f]{2}){1,1024}/gi, (run) =>
      Buffer.from(run.replaceAll("%", ""), "hex").toString().replace(/\s/g, " "),
    )
    .replace(/&#(\d{1,7});?/g, (_, code) => character(Number(code)))
    .replace(/&#x([\da-f]{1,6});?|\\x([\da-f]{2})|\\u([\da-f]{4})/gi, (_, a, b, c) =>
      character(Number.parseInt(a ?? b ?? c, 16)),
    )
    .replace(/&([a-z]{2,4});/g, (entity, name) => NAMED_ENTITIES[name] ?? entity);
  return decoded === text ? text : foldText(decoded);
}

function rotated(letter: string): string {
  return String.fromCharCode(letter.charCodeAt(0) + (letter.toLowerCase() < "n" ? 13 : -13));
}
