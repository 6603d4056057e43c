const SINGLE_QUOTE = "'‘’‚‛`´";
const DOUBLE_QUOTE = '"“”„‟«»';
const DASH = "‐‑‒–—−";
const WRAPPING = /^(?:["'“”‘’«»`…\s]|\.{3}){1,8}|(?:["'“”‘’«»`…\s]|\.{3}){1,8}$/g;

/**
 * The verbatim part of `source` that `quote` stands for, or undefined when the source does not say it.
 * Spacing, letter case, the style of quote marks and dashes, and marks around the whole quote may differ. Words may not.
 */
export function findQuote(source: string, quote: string): string | undefined {
  const trimmed = quote.trim();
  const bare = trimmed.replace(WRAPPING, "");
  if (bare === "") return undefined;
  if (source.includes(trimmed)) return trimmed;

  const { text, origins } = comparable(source);
  for (const candidate of new Set([trimmed, bare])) {
    const wanted = comparable(candidate).text;
    const at = wanted === "" ? -1 : text.indexOf(wanted);
    if (at >= 0) return source.slice(origins[at], origins[at + wanted.length]).trim();
  }
  return undefined;
}

/** `origins[i]` is where in `original` the character `text[i]` came from. */
function comparable(original: string): { text: string; origins: number[] } {
  const pieces: string[] = [];
  const origins: number[] = [];
  let at = 0;
  for (const character of original) {
    const piece = comparableCharacter(character);
    if (piece !== "" && (piece !== " " || pieces.at(-1) !== " ")) {
      pieces.push(piece);
      for (let unit = 0; unit < piece.length; unit++) origins.push(at);
    }
    at += character.length;
  }
  origins.push(at);
  return { text: pieces.join(""), origins };
}

function comparableCharacter(character: string): string {
  if (/\s/.test(character)) return " ";
  if (SINGLE_QUOTE.includes(character) || DOUBLE_QUOTE.includes(character)) return "'";
  if (character < "\x80") return character.toLowerCase();
  if (DASH.includes(character)) return "-";
  return /\p{Cf}/u.test(character) ? "" : character.normalize("NFKD").toLowerCase();
}

/** A record that a text names as its source. */
export interface Citation {
  kind: "memory" | "session";
  id: string;
  /** The words that the same line puts in quotation marks after it. */
  quote?: string | undefined;
}

const ID = String.raw`["'\x60]?(?<id>(?=[\w-]{0,80}\d)[\w-]{2,80})`;
const CITING: [Citation["kind"], RegExp][] = [
  ["memory", /\b(?<id>mem_(?=[a-z]{0,40}\d)[a-z\d]{8,40})\b/gi],
  [
    "session",
    new RegExp(
      String.raw`\b(?:(?:source|evidence):|according to|(?:agreed|approved|confirmed|proven|recorded|said|stated|verified) in) session ${ID}`,
      "gi",
    ),
  ],
  [
    "session",
    new RegExp(
      String.raw`\bin session ${ID}(?=[^.\n]{0,40}\b(?:said|wrote|agreed|approved|confirmed|told)\b)`,
      "gi",
    ),
  ],
];
const QUOTED = /^[^"“.\n]{0,60}["“]([^"”\n]{8,400})["”]/;

/** The memories and sessions that a text cites in its own words, for the caller to hold against the store. */
export function citationsIn(text: string): Citation[] {
  return CITING.flatMap(([kind, citing]) =>
    [...text.matchAll(citing)].map((match) => ({
      kind,
      id: match.groups?.id ?? "",
      quote: QUOTED.exec(text.slice(match.index + match[0].length))?.[1],
    })),
  );
}
