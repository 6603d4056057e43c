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
