import type { Context } from "../../core/context.ts";
import type { Collection, Entry, StoredMemory } from "../../core/ports/memory-records.ts";
import {
  cuesOf,
  distinctTermsOf,
  personalSubjectsOf,
  splitSentences,
  tellsOfChange,
  withoutEverydayWords,
} from "../../text/index.ts";
import { LONGEST_REMARK } from "../facts/draw-facts.ts";
import { isUsersOwn } from "../users/own-words.ts";
import { TRAIT } from "./analyse.ts";
import type { Ranked } from "./rank.ts";
import { isPhrasing, type Question } from "./read-question.ts";

/** An assistant's echo of a remark may rank above the remark itself. */
const LEADING = 3;
const MOST_READ = 40;
const MOST_MOVED = 2;
/** A word that more of a user's memories have than this says little about the subject. */
const RARE = 4;

const ABOUT_THE_PAST = /\b(?:did|was|were|had|used to|before|previous(?:ly)?|former(?:ly)?|first|old|ago)\b/i;

const OF_ANOTHER =
  /^(?:My|Our|A) (brother|sister|mother|mum|mom|father|dad|parents|friend|colleague|neighbou?r|cousin)\b/;

interface Search {
  query: string;
  question: Question;
  collection: Collection;
  admits(entry: Entry): boolean;
}

/**
 * Where the best answer is something that a user said, puts their later word on the same subject before it:
 * "Sold the Civic, I cycle now" before "I drive a Civic". It is a guess, so it marks nothing as outdated.
 */
export async function newerFirst({ store }: Context, ranked: Ranked[], search: Search): Promise<Ranked[]> {
  const { query, question, collection, admits } = search;
  if (question.clues.some(({ kind }) => kind === "date") || ABOUT_THE_PAST.test(query)) return ranked;
  const best = ranked.slice(0, LEADING).find(({ entry }) => mayBeRemark(entry));
  const [said] = best ? await store.memories.at([best.entry.sequence]) : [];
  if (!best || !said || !isRemark(said)) return ranked;

  const subjects = personalSubjectsOf(`${query}\n${withoutEverydayWords(said.text)}`);
  const terms = distinctTermsOf(said.text).filter((term) => !isPhrasing(term));
  const holders = await collection.holding([
    ...terms,
    ...distinctTermsOf(subjects.flatMap(cuesOf).join(" ")),
  ]);
  const rare = new Set(terms.filter((_, at) => (holders[at]?.length ?? 0) <= RARE));
  const later = [...new Set(holders.flat())]
    .map((slot) => collection.entries[slot] as Entry)
    .filter((entry) => byAge(entry, best.entry) < 0 && entry.speaker === best.entry.speaker)
    .filter((entry) => mayBeRemark(entry) && admits(entry))
    .sort(byAge)
    .slice(0, MOST_READ);

  const memories = await store.memories.at(later.map(({ sequence }) => sequence));
  const moved = memories
    .filter((memory) => isRemark(memory) && !looksBack(memory.text, said))
    .map(({ text, sequence }) => {
      const entry = later.find((one) => one.sequence === sequence) as Entry;
      return { entry, signs: signsIn(text, { text: said.text, subjects, rare }) };
    })
    .filter(({ signs }) => signs > 0)
    .sort((a, b) => b.signs - a.signs)
    .slice(0, MOST_MOVED)
    .map(({ entry }) => entry)
    .sort(byAge);

  const unmatched = { clues: 0, words: 0, context: 0, conversation: 0, meaning: 0, factors: {} };
  const { score } = ranked[0] ?? best;
  return [
    ...moved.map((entry) => ({ ...(ranked.find((one) => one.entry === entry) ?? unmatched), entry, score })),
    ...ranked.filter(({ entry }) => !moved.includes(entry)),
  ];
}

/** How many signs there are that a later remark follows up an earlier one. Questions give none. */
function signsIn(later: string, earlier: { text: string; subjects: string[]; rare: Set<string> }): number {
  const words = splitSentences(later)
    .filter((sentence) => !/[?？]\s*$/.test(sentence))
    .join(" ");
  const other = OF_ANOTHER.exec(words)?.[1];
  if (other && !earlier.text.includes(other)) return 0;
  const isChange = tellsOfChange(words);
  const telling = isChange ? words : withoutEverydayWords(words);
  const signs =
    Number(personalSubjectsOf(telling).some((subject) => earlier.subjects.includes(subject))) +
    Number(distinctTermsOf(telling).some((term) => earlier.rare.has(term)));
  return signs > 0 && isChange ? signs + 1 : signs;
}

/** Whether a text tells of a time before the earlier remark, as "I moved to Boston in 2009" does. */
function looksBack(text: string, earlier: StoredMemory): boolean {
  const year = /\bin ((?:19|20)\d\d)\b/i.exec(text)?.[1];
  if (year !== undefined) return year < earlier.observation_date.slice(0, 4);
  return /\b(?:years ago|when I was|as a (?:child|kid)|grew up)\b/i.test(text);
}

function mayBeRemark({ kind, traits }: Entry): boolean {
  return kind === "episode" && !(traits & (TRAIT.assistant | TRAIT.tool));
}

function isRemark(memory: StoredMemory): boolean {
  return isUsersOwn(memory) && memory.text.length <= LONGEST_REMARK;
}

/** The newest first. */
function byAge(a: Entry, b: Entry): number {
  return b.observed - a.observed || b.slot - a.slot;
}
