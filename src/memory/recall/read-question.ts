import { DAY } from "../../core/clock.ts";
import type { Collection, Entry, Period } from "../../core/ports/memory-records.ts";
import { datesIn, distinctTermsOf, searchTermsOf, termsOf } from "../../text/index.ts";
import { speakersNamed } from "./speakers.ts";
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

/** Words with which a question is put, whatever it is about. */
const PHRASING: ReadonlySet<string> = new Set(
  termsOf(`kind type sort thing something anything way name call specific particular besides according
    mention say tell describe talk discuss share think feel know wonder remind remember recall
    like likely use get make take go give want need find look try happen ever may please help
    suggest suggestion recommend recommendation idea tip advice
    conversation chat previous earlier recent recently current currently`),
);

export function isPhrasing(term: string): boolean {
  return PHRASING.has(term);
}

const RELATED_GROUPS = `mother mom mum, father dad, child kid son daughter, grandmother grandma,
  grandfather grandpa, husband wife partner spouse, sibling brother sister, family fam, friend buddy pal,
  colleague coworker teammate, boss manager, doctor physician, dog puppy pup, cat kitten,
  photo picture pic photograph photography image, movie film, book novel, song music, tv television,
  favorite favourite fave fav, color colour, business biz company, job work career, college university school,
  trip travel visit vacation holiday journey, car vehicle, bike bicycle, home house apartment, shop store,
  food meal dish recipe, tournament competition contest, injury hurt injure, sick ill, hobby activity,
  start begin, finish complete, buy purchase, enjoy love, receive get, attend go, cost price,
  fix repair, delete remove, error failure, bug defect, database db, repository repo, directory folder dir,
  config configuration, doc documentation, environment env, production prod, auth authentication login,
  dependency dep, app application, kubernetes k8s, postgres postgresql, javascript js, typescript ts`;

/** From a term to others that people use for the same thing. An embedder goes much further. */
const RELATED: ReadonlyMap<string, readonly string[]> = new Map(
  RELATED_GROUPS.split(",").flatMap((group) => {
    const terms = [...new Set(termsOf(group))];
    return terms.map((term) => [term, terms.filter((other) => other !== term)] as const);
  }),
);

/** People tell of a thing in the days after it. */
const TELLING_DELAY = 3 * DAY;
const FIXES_THE_YEAR = /day|night|morrow|last|next|this|ago|\d{4}/i;

interface DatesNamed {
  /** The words that name them. */
  words: string;
  /** The entries that were observed on those dates or mention them. */
  slots: number[];
}

/** The dates that a query names, if any memory has to do with them. */
async function datesNamed(
  query: string,
  { entries, withdrawn }: Collection,
  today: Date,
): Promise<DatesNamed | undefined> {
  const dates = await datesIn(query, today);
  const last = entries.findLast(({ slot }) => !withdrawn.has(slot));
  if (dates.length === 0 || !last) return undefined;
  const words = dates.map((date) => date.text).join(", ");
  // "In June" is the nearest June that anything happened in, also when the history ended years ago.
  const sinceLast = today.getUTCFullYear() - new Date(last.observed).getUTCFullYear();
  for (const years of FIXES_THE_YEAR.test(words) ? [0] : new Set([0, 1, sinceLast, sinceLast + 1])) {
    const periods = dates.map(({ start, end }) => ({
      start: yearsBefore(start, years),
      end: yearsBefore(end, years),
    }));
    const slots = slotsIn(periods, entries).filter((slot) => !withdrawn.has(slot));
    if (slots.length > 0) return { words, slots };
  }
  return undefined;
}

function yearsBefore(iso: string, years: number): number {
  const date = new Date(iso);
  return date.setUTCFullYear(date.getUTCFullYear() - years);
}

function slotsIn(periods: Period[], entries: readonly Entry[]): number[] {
  const slots: number[] = [];
  for (const entry of entries) if (fallsIn(entry, periods)) slots.push(entry.slot);
  return slots;
}

function fallsIn({ observed, mentioned }: Entry, periods: Period[]): boolean {
  for (const { start, end } of periods) {
    const delay = end - start < DAY ? DAY : TELLING_DELAY;
    if (observed >= start && observed <= end + delay) return true;
    if (mentioned !== null && mentioned.start <= end && mentioned.end >= start) return true;
  }
  return false;
}
