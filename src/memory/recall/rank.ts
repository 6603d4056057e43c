import type { Entry } from "../../core/ports/memory-records.ts";
import type { ScoreExplanation } from "../../core/records/memory.ts";
import { TRAIT } from "./analyse.ts";
import type { Question } from "./read-question.ts";
import { WEIGHTS } from "./weights.ts";
import { WordMatches } from "./word-matches.ts";

/** So many of the best matches by words, and again by meaning, are weighed with the turns around them. */
const FEWEST_SEEDS = 50;

export interface Ranked extends Omit<ScoreExplanation, "matched"> {
  entry: Entry;
  score: number;
  /** A bit for each of the question's clues that it has. */
  clues: number;
}

export interface Search {
  question: Question;
  entries: readonly Entry[];
  /** From 0 to 1, closest first. It is empty without an embedder. */
  closeness: ReadonlyMap<Entry, number>;
  admits(entry: Entry): boolean;
}

/** The `limit` best entries, best first. Of equals, the one observed later. */
export function rank({ question, entries, closeness, admits }: Search, limit: number): Ranked[] {
  const matches = new WordMatches(question.clues, entries);
  const meaningOf = meaningInContext(closeness);
  const dateClue = question.clues.findIndex((clue) => clue.kind === "date");

  function weigh(entry: Entry): Ranked {
    const words = matches.own(entry);
    const context = matches.context(entry);
    const conversation = WEIGHTS.conversation * matches.conversation(entry);
    const meaning = meaningOf(entry);
    const clues = matches.cluesOf(entry);
    const factors = factorsOf(entry, question, dateClue >= 0 && !(clues & (1 << dateClue)));
    const evidence = (words + context + conversation + meaning) * productOf(factors);
    return { entry, score: scoreFor(evidence), clues, words, context, conversation, meaning, factors };
  }

  const seedCount = Math.max(limit, FEWEST_SEEDS);
  const seeds = [...matches.strongest(seedCount, admits), ...[...closeness.keys()].slice(0, seedCount)];
  return [...withNeighbours(seeds, admits)]
    .map(weigh)
    .sort((a, b) => b.score - a.score || b.entry.observed - a.entry.observed || b.entry.slot - a.entry.slot)
    .slice(0, limit);
}

export function explain(
  { entry, score, clues, factors, ...parts }: Ranked,
  question: Question,
): ScoreExplanation {
  return {
    matched: question.clues.filter((_, index) => clues & (1 << index)).map((clue) => clue.label),
    ...parts,
    factors: Object.fromEntries(Object.entries(factors).filter(([, factor]) => factor !== 1)),
  };
}

/** Evidence of 1 is the whole query matched. Slight evidence scores less than its size, and none reaches 1. */
function scoreFor(evidence: number): number {
  const strength = 3.5 * evidence * evidence;
  return strength / (1 + strength);
}

/** Only what somebody said is found through its neighbours. A note or a tool's output must match by itself. */
function withNeighbours(seeds: Entry[], admits: (entry: Entry) => boolean): Set<Entry> {
  const candidates = new Set(seeds);
  for (const { previous, next } of seeds) {
    for (const turn of [previous, next, previous?.previous, next?.next]) {
      if (turn && turn.traits & TRAIT.spoken && admits(turn)) candidates.add(turn);
    }
  }
  return candidates;
}

function meaningInContext(closeness: ReadonlyMap<Entry, number>): (entry: Entry) => number {
  if (closeness.size === 0) return () => 0;
  const closestInThread = new Map<number, number>();
  for (const [{ thread }, value] of closeness)
    if (!closestInThread.has(thread)) closestInThread.set(thread, value);
  const of = (entry: Entry | undefined): number => (entry && closeness.get(entry)) ?? 0;
  const { own, question, before, after, conversation } = WEIGHTS.meaning;
  return (entry) =>
    own * of(entry) +
    (entry.previous && entry.previous.traits & TRAIT.asks ? question : before) * of(entry.previous) +
    after * of(entry.next) +
    conversation * (closestInThread.get(entry.thread) ?? 0);
}

const { factor: FACTOR, length: LENGTH } = WEIGHTS;

/** What makes a memory likelier or less likely to be the answer, whatever its words. Each is a multiplier. */
function factorsOf(
  entry: Entry,
  question: Question,
  offDate: boolean,
): Record<keyof typeof FACTOR | "substance", number> {
  const { traits, speaker, previous, next, length } = entry;
  const otherSpeaker = speaker !== null && question.speakers.size > 0 && !question.speakers.has(speaker);
  // The last five tell news from small talk, so they are for turns of a conversation alone.
  const turn = traits & TRAIT.spoken && (previous ?? next) ? traits : 0;
  return {
    other_speaker: otherSpeaker ? FACTOR.other_speaker : 1,
    other_date: offDate ? FACTOR.other_date : 1,
    answers_when: question.asksWhen && traits & TRAIT.tellsTime ? FACTOR.answers_when : 1,
    answers_who_or_where: question.asksWhoOrWhere && traits & TRAIT.names ? FACTOR.answers_who_or_where : 1,
    assistant: traits & TRAIT.assistant ? FACTOR.assistant : 1,
    tool_output: traits & TRAIT.tool ? FACTOR.tool_output : 1,
    tells_time: turn & TRAIT.tellsTime ? FACTOR.tells_time : 1,
    first_person: turn & TRAIT.firstPerson ? FACTOR.first_person : 1,
    asks: turn & TRAIT.asks ? FACTOR.asks : 1,
    opens_conversation: turn && !previous ? FACTOR.opens_conversation : 1,
    substance: turn ? Math.min((length || 1) / LENGTH.ordinary, 2) ** LENGTH.substance : 1,
  };
}

function productOf(factors: Record<string, number>): number {
  let product = 1;
  for (const name in factors) product *= factors[name] as number;
  return product;
}
