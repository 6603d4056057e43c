import { lazy } from "../../core/lazy.ts";
import { termsOf } from "../../text/index.ts";

/** The terms of a text, with the usual ways of saying one thing folded together. */
export interface Meaning {
  terms: Set<string>;
  weight: number;
}

const SAME_THING: [RegExp, string][] = [
  [
    /\b(?:not (?:be )?found|no such|(?:can(?:no|')t|could(?: not|n't)|unable to|fail(?:s|ed)? to|not) (?:be )?(?:find|found|locate|located)|does(?: not|n't) exist)\b/gi,
    "missing",
  ],
  [/\b(?:time[sd]?|timing)[ -]out\b|\bETIMEDOUT\b/gi, "timeout"],
  [/\b(front|back)[ -]end\b/gi, "$1end"],
  [/\bECONNREFUSED\b/g, "connection refused"],
  [/\bEADDRINUSE\b/g, "port address already in use"],
  [/\bEACCES\b/g, "permission denied"],
];

/** Terms that so many failures, tasks and lessons have that sharing them says little. */
const COMMON = lazy(
  () =>
    new Set(
      termsOf(
        `error exception fail failure missing use run fix try make get work problem issue instead first new file command
        need unable never always avoid`,
      ),
    ),
);
const COMMON_WEIGHT = 0.3;
const LEAST_SHARE = 0.5;
const CACHE_SIZE = 20_000;

const meanings = new Map<string, Meaning>();

export function meaningOf(text: string): Meaning {
  const spaced = text.replaceAll("’", "'").replace(/([a-z])([A-Z])/g, "$1 $2");
  const terms = new Set(
    termsOf(SAME_THING.reduce((said, [pattern, word]) => said.replace(pattern, word), spaced)),
  );
  return { terms, weight: weigh(terms) };
}

/**
 * How far a lesson's `text` and a query are about the same thing, below 1. What they share must hold a telling
 * term and be over half of one of them, or a third with two such terms. One word of a longer query is chance.
 */
export function resemblance(text: string, query: Meaning): number {
  const own = remembered(text);
  const common = [...own.terms].filter((term) => query.terms.has(term));
  const shared = weigh(common);
  const telling = common.filter((term) => !COMMON().has(term)).length;
  if (telling === 0) return 0;
  const [ofText, ofQuery] = [shared / own.weight, shared / query.weight];
  const share = Math.max(ofText, ofQuery);
  const isChance = telling === 1 && shared === 1 && ofText < 1 && ofQuery < LEAST_SHARE;
  if (isChance || share <= (telling > 1 ? 1 / 3 : LEAST_SHARE)) return 0;
  return 0.95 * (0.7 * share + 0.3 * Math.min(ofText, ofQuery));
}

function remembered(text: string): Meaning {
  if (meanings.size >= CACHE_SIZE) meanings.clear();
  const meaning = meanings.get(text) ?? (text.includes("\n") ? byLine(text) : meaningOf(text));
  meanings.set(text, meaning);
  return meaning;
}

/** A lesson's title and body are compared apart and together, and this way they are read only once. */
function byLine(text: string): Meaning {
  const terms = new Set(text.split("\n").flatMap((line) => [...remembered(line).terms]));
  return { terms, weight: weigh(terms) };
}

function weigh(terms: Iterable<string>): number {
  let weight = 0;
  for (const term of terms) weight += COMMON().has(term) ? COMMON_WEIGHT : 1;
  return weight;
}
