import type { Entry } from "../../core/ports/memory-records.ts";
import type { ScoreExplanation } from "../../core/records/memory.ts";
import { TRAIT } from "./analyse.ts";
import type { Clue, Question } from "./read-question.ts";
import { WEIGHTS } from "./weights.ts";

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

/** Which entries have which of a question's clues, and how much of the question that comes to. */
class WordMatches {
  private readonly clues: readonly Clue[];
  private readonly entries: readonly Entry[];
  /** For each slot, a bit for each clue that the entry has, and for each that it has a related word of. */
  private readonly held: Int32Array;
  private readonly related: Int32Array;
  private readonly shares: Float32Array;
  private readonly conversations = new Map<number, number>();

  constructor(clues: readonly Clue[], entries: readonly Entry[]) {
    this.clues = clues;
    this.entries = entries;
    this.held = new Int32Array(entries.length);
    this.related = new Int32Array(entries.length);
    this.shares = new Float32Array(entries.length);
    for (const [index, { slots, relatedSlots, weight }] of clues.entries()) {
      this.mark(this.held, slots, 1 << index, weight);
      this.mark(this.related, relatedSlots, 1 << index, weight * WEIGHTS.related);
    }
  }

  /** The admitted entries that match best by themselves. Of equals, the later written. */
  strongest(count: number, admits: (entry: Entry) => boolean): Entry[] {
    const { shares, entries } = this;
    let best: { entry: Entry; share: number }[] = [];
    let least = 0;
    const cut = (): typeof best => best.sort((a, b) => b.share - a.share).slice(0, count);
    for (let slot = shares.length - 1; slot >= 0; slot--) {
      if ((shares[slot] as number) <= least) continue;
      const entry = entries[slot] as Entry;
      const share = (shares[slot] as number) * dilution(entry);
      if (share <= least || !admits(entry)) continue;
      if (best.push({ entry, share }) < 2 * count) continue;
      best = cut();
      least = best.at(-1)?.share ?? 0;
    }
    return cut().map(({ entry }) => entry);
  }

  /** The share of the question that the entry matches by itself. */
  own(entry: Entry): number {
    return (this.shares[entry.slot] ?? 0) * dilution(entry);
  }

  /** What the turns around it add, most of all by the words that it lacks: an answer seldom repeats its question. */
  context(entry: Entry): number {
    const { previous, next } = entry;
    const { question, before, after, twoBefore, twoAfter } = WEIGHTS.context;
    const turns = [entry, previous, next, previous?.previous, next?.next];
    const passing = [
      1,
      previous && previous.traits & TRAIT.asks ? question : before,
      after,
      twoBefore,
      twoAfter,
    ];
    let around = 0;
    for (let turn = 1; turn < turns.length; turn++) around |= this.cluesOf(turns[turn]);
    let added = 0;
    for (let index = 0; index < this.clues.length; index++) {
      const clue = this.clues[index] as Clue;
      if (clue.kind !== "word" || !(around & (1 << index))) continue;
      let best = 0;
      let sum = 0;
      for (let turn = 0; turn < turns.length; turn++) {
        const strength = this.strength(turns[turn], 1 << index) * (passing[turn] as number);
        best = Math.max(best, strength);
        sum += strength;
      }
      added += clue.weight * (best + WEIGHTS.repeat * (sum - best) - this.strength(entry, 1 << index));
    }
    return added;
  }

  /** The share of the question that its whole conversation matches. Each further turn with a clue adds less. */
  conversation({ thread }: Entry): number {
    const known = this.conversations.get(thread);
    if (known !== undefined) return known;
    const counts = this.clues.map(() => 0);
    for (let turn = this.entries[thread]; turn?.thread === thread; turn = turn.next) {
      for (let bits = this.held[turn.slot] ?? 0; bits !== 0; bits &= bits - 1) {
        const index = 31 - Math.clz32(bits & -bits);
        counts[index] = (counts[index] as number) + 1;
      }
    }
    const share = this.clues.reduce((sum, { kind, weight }, index) => {
      const count = counts[index] as number;
      return kind === "name" ? sum : sum + (weight * count) / (count + 1);
    }, 0);
    this.conversations.set(thread, share);
    return share;
  }

  /** A bit for each clue that the entry has, itself or by a related word. */
  cluesOf(entry: Entry | undefined): number {
    return entry ? (this.held[entry.slot] ?? 0) | (this.related[entry.slot] ?? 0) : 0;
  }

  private strength(entry: Entry | undefined, bit: number): number {
    if (!entry) return 0;
    if ((this.held[entry.slot] ?? 0) & bit) return dilution(entry);
    return (this.related[entry.slot] ?? 0) & bit ? WEIGHTS.related * dilution(entry) : 0;
  }

  private mark(marks: Int32Array, slots: readonly number[], bit: number, weight: number): void {
    const { held, shares } = this;
    for (const slot of slots) {
      if (((held[slot] as number) | (marks[slot] as number)) & bit) continue;
      marks[slot] = (marks[slot] as number) | bit;
      shares[slot] = (shares[slot] as number) + weight;
    }
  }
}

/** A long text has many words by chance. This goes by its own length alone, so no other memory changes it. */
function dilution({ length }: Entry): number {
  const { ordinary, dilution: power } = WEIGHTS.length;
  return length <= ordinary ? 1 : (ordinary / length) ** power;
}
