import type { Entry } from "../../core/ports/memory-records.ts";
import { TRAIT } from "./analyse.ts";
import type { Clue } from "./read-question.ts";
import { WEIGHTS } from "./weights.ts";

/** Which entries have which of a question's clues, and how much of the question that comes to. */
export class WordMatches {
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
