import { DAY } from "../../core/clock.ts";
import { datesIn } from "../../core/dates/dates-in.ts";
import type { Collection, Entry, Period } from "../../core/ports/search-records.ts";
import { distinctTermsOf, stopWordsOf } from "../../core/text/terms.ts";
import { WEIGHTS } from "./weights.ts";

/** A pasted log has thousands of terms. Its first and last ones say what it is about. */
const MOST_LOOKED_UP = 200;
/** A memory's clues are the bits of one 32-bit number. */
const MOST_CLUES = 31;
const MOST_SPEAKERS = 1000;
const ASKS_WHEN = /^\s*(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))\b/i;

/** One thing that the query asks for: a term, or the dates that it names. */
export interface Clue {
  label: string;
  /** Its share of the query. A rare clue has more, and the shares of all come to 1 at most. */
  weight: number;
  /** The entries that have it. */
  slots: readonly number[];
  kind: "word" | "name" | "date";
}

/** A query, read against one collection. */
export interface Question {
  clues: Clue[];
  speakers: ReadonlySet<string>;
  asksWhen: boolean;
}

/** `today` is what "yesterday" in the query is counted from. */
export async function readQuestion(query: string, collection: Collection, today: Date): Promise<Question> {
  const terms = termsToLookUp(query);
  const holders = await collection.holding(terms);
  const speakers = speakersNamed(terms, collection);
  const names = new Set([...speakers].flatMap(distinctTermsOf));
  const dates = await datesNamed(query, collection.entries, today);
  const dateWords = new Set(distinctTermsOf(dates.label));

  const rarity = (count: number): number =>
    Math.log(1 + (collection.entries.length + WEIGHTS.priorSize) / Math.max(count, 1)) ** WEIGHTS.idfPower;
  const clues = terms.map((term, index): Clue => {
    const slots = holders[index] ?? [];
    const discount = names.has(term)
      ? WEIGHTS.name
      : dateWords.has(term) && dates.slots.length > 0
        ? WEIGHTS.dateWord
        : 1;
    return {
      label: term,
      slots,
      weight: rarity(slots.length) * discount,
      kind: names.has(term) ? "name" : "word",
    };
  });
  if (dates.slots.length > 0)
    clues.push({ ...dates, weight: WEIGHTS.dateTerm * rarity(dates.slots.length), kind: "date" });
  return { clues: asShares(clues), speakers, asksWhen: ASKS_WHEN.test(query) };
}

function termsToLookUp(query: string): string[] {
  const terms = distinctTermsOf(query);
  if (terms.length === 0) return stopWordsOf(query);
  if (terms.length <= MOST_LOOKED_UP) return terms;
  return [...terms.slice(0, MOST_LOOKED_UP / 2), ...terms.slice(-MOST_LOOKED_UP / 2)];
}

function speakersNamed(terms: string[], { speakers }: Collection): Set<string> {
  const named = [...speakers.keys()]
    .slice(0, MOST_SPEAKERS)
    .filter((speaker) => distinctTermsOf(speaker).some((part) => terms.includes(part)));
  return new Set(named);
}

async function datesNamed(
  query: string,
  entries: readonly Entry[],
  today: Date,
): Promise<{ label: string; slots: number[] }> {
  const dates = await datesIn(query, today);
  if (dates.length === 0) return { label: "", slots: [] };
  const periods = dates.map(({ start, end }): Period => ({ start: Date.parse(start), end: Date.parse(end) }));
  const slots = entries
    .filter((entry) => periods.some((period) => fallsIn(entry, period)))
    .map((entry) => entry.slot);
  return { label: dates.map((date) => date.text).join(", "), slots };
}

function fallsIn({ observed, mentioned }: Entry, { start, end }: Period): boolean {
  if (observed >= start && observed <= end + WEIGHTS.grace * DAY) return true;
  return mentioned !== null && mentioned.start <= end && mentioned.end >= start;
}

/** A clue that nothing has still takes its share, so that a stray word in common never makes a good match. */
function asShares(clues: Clue[]): Clue[] {
  const total = clues.reduce((sum, clue) => sum + clue.weight, 0);
  return clues
    .filter((clue) => clue.slots.length > 0)
    .map((clue) => ({ ...clue, weight: clue.weight / total }))
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_CLUES);
}
