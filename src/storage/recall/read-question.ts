import type { Collection, Entry } from "../../core/ports/search-records.ts";
import { distinctTermsOf, searchTermsOf } from "../../core/text/terms.ts";
import { datesNamed } from "./dates-named.ts";
import { speakersNamed } from "./speakers.ts";
import { PHRASING, RELATED } from "./vocabulary.ts";
import { WEIGHTS } from "./weights.ts";

/** A pasted log has thousands of terms. Its first and last ones say what it is about. */
const MOST_LOOKED_UP = 200;
/** A memory's clues are the bits of one 32-bit number. */
const MOST_CLUES = 31;
/** Rarity is reckoned as if there were this many memories more, so that it means something in a new store. */
const UNSEEN_MEMORIES = 100;
const RARITY_POWER = 1.3;
const SAMPLE = 1000;

const ASKS_WHEN = /^\s*(?:when|how long|(?:in |on )?(?:what|which) (?:year|month|day|date))\b/i;
const ASKS_WHO_OR_WHERE = /^\s*(?:where|who|(?:in )?which)\b|\b(?:name[sd]?|called)\b/i;

/** One thing that the query asks for: a term, or the dates that it names. */
export interface Clue {
  kind: "word" | "name" | "date";
  label: string;
  /** Its share of the query. A rare clue has more, and all the shares come to 1 at most. */
  weight: number;
  /** The entries that have it, and those that have a word of like meaning. */
  slots: readonly number[];
  relatedSlots: readonly number[];
}

/** A query, read against one collection. */
export interface Question {
  clues: Clue[];
  speakers: ReadonlySet<string>;
  asksWhen: boolean;
  asksWhoOrWhere: boolean;
}

/** `today` is what "yesterday" in the query is counted from. */
export async function readQuestion(query: string, collection: Collection, today: Date): Promise<Question> {
  const terms = termsToLookUp(query);
  const slotsOf = await lookUp([...terms, ...terms.flatMap((term) => RELATED.get(term) ?? [])], collection);
  const speakers = speakersNamed(query, collection.speakers);
  const dates = await datesNamed(query, collection, today);
  const names = distinctTermsOf([...speakers].join(" "));
  const dateWords = distinctTermsOf(dates?.words ?? "");

  const clues = terms.map((term): Clue => {
    const kind = names.includes(term) ? "name" : "word";
    const role =
      kind === "name" ? kind : dateWords.includes(term) ? "dateWord" : PHRASING.has(term) && "phrasing";
    const slots = slotsOf(term);
    const relatedSlots = ([] as number[]).concat(...(RELATED.get(term) ?? []).map(slotsOf));
    const weight = rarity(slots, collection) * (role ? WEIGHTS.term[role] : 1);
    return { kind, label: term, weight, slots, relatedSlots };
  });
  if (dates) {
    const { words: label, slots } = dates;
    clues.push({ kind: "date", label, weight: rarity(slots, collection), slots, relatedSlots: [] });
  }
  return {
    clues: asShares(clues),
    speakers,
    asksWhen: ASKS_WHEN.test(query),
    asksWhoOrWhere: ASKS_WHO_OR_WHERE.test(query),
  };
}

function termsToLookUp(query: string): string[] {
  const terms = searchTermsOf(query);
  if (terms.length <= MOST_LOOKED_UP) return terms;
  return [...terms.slice(0, MOST_LOOKED_UP / 2), ...terms.slice(-MOST_LOOKED_UP / 2)];
}

async function lookUp(terms: string[], collection: Collection): Promise<(term: string) => number[]> {
  const distinct = [...new Set(terms)];
  const holders = await collection.holding(distinct);
  return (term) => holders[distinct.indexOf(term)] ?? [];
}

/** Among memories and among conversations: a word that one long talk repeats is still a rare one. */
function rarity(slots: readonly number[], { entries, withdrawn, threads }: Collection): number {
  const among = (all: number, having: number): number =>
    Math.log(1 + all / Math.max(having, 1)) ** RARITY_POWER;
  const step = Math.ceil(slots.length / SAMPLE);
  let threadsHaving = 0;
  for (let index = 0; index < slots.length; index += step) {
    const { thread } = entries[slots[index] as number] as Entry;
    if (index === 0 || thread !== entries[slots[index - 1] as number]?.thread) threadsHaving += step;
  }
  return (
    among(entries.length - withdrawn.size + UNSEEN_MEMORIES, slots.length) + 2 * among(threads, threadsHaving)
  );
}

/** A clue that nothing has still takes its share, so that one stray word in common never makes a good match. */
function asShares(clues: Clue[]): Clue[] {
  const isHeld = (clue: Clue): boolean => clue.slots.length + clue.relatedSlots.length > 0;
  const held = clues
    .filter(isHeld)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_CLUES);
  const total = [...held, ...clues.filter((clue) => !isHeld(clue))].reduce(
    (sum, clue) => sum + clue.weight,
    0,
  );
  return held.map((clue) => ({ ...clue, weight: clue.weight / total }));
}
