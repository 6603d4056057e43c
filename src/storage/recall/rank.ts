// biome-ignore-all lint/style/noNonNullAssertion: slots index arrays of the same length
import type { Collection, Entry } from "../../core/ports/search-records.ts";
import { TRAIT } from "./analyse.ts";
import type { Question } from "./read-question.ts";
import { WEIGHTS as W } from "./weights.ts";

export interface Ranked {
  entry: Entry;
  score: number;
}

export function rank(
  question: Question,
  collection: Collection,
  closeness: ReadonlyMap<Entry, number>,
  admits: (entry: Entry) => boolean,
  limit: number,
): Ranked[] {
  const { entries, meanLength } = collection;
  const { clues } = question;
  const held = new Int32Array(entries.length);
  const sums = new Float32Array(entries.length);
  const touched: number[] = [];
  clues.forEach((clue, bit) => {
    for (const slot of clue.slots) {
      if (!held[slot]) touched.push(slot);
      held[slot]! |= 1 << bit;
      sums[slot]! += clue.weight;
    }
  });
  const dateBit = clues.reduce((m, c, i) => (c.kind === "date" ? m | (1 << i) : m), 0);
  const norm = (e: Entry): number => 1 / (1 - W.length + (W.length * e.length) / meanLength);
  const seeds = touched
    .map((s) => entries[s]!)
    .filter(admits)
    .map((e) => ({ e, v: sums[e.slot]! * norm(e) }))
    .sort((a, b) => b.v - a.v)
    .slice(0, Math.max(W.seeds, limit))
    .map((x) => x.e);
  const candidates = new Set<Entry>();
  for (const e of [...seeds, ...[...closeness.keys()].slice(0, W.seeds)])
    for (const n of [e, e.previous, e.next, e.next?.next, e.previous?.previous])
      if (n && admits(n)) candidates.add(n);
  const threads = new Map<number, number>();
  for (const clue of clues) {
    if (clue.kind === "name") continue;
    const counts = new Map<number, number>();
    for (const s of clue.slots) counts.set(entries[s]!.thread, (counts.get(entries[s]!.thread) ?? 0) + 1);
    for (const [t, c] of counts) threads.set(t, (threads.get(t) ?? 0) + (clue.weight * c) / (c + W.threadK));
  }
  const mt = new Map<number, number>();
  for (const [e, c] of closeness) mt.set(e.thread, Math.max(mt.get(e.thread) ?? 0, c));
  const out: Ranked[] = [];
  for (const e of candidates) {
    const asked = (e.previous?.traits ?? 0) & TRAIT.asks;
    const around: [Entry | undefined, number][] = [
      [e.previous, asked ? W.asked : W.before],
      [e.next, W.after],
      [e.previous?.previous, W.before2],
      [e.next?.next, W.after2],
    ];
    let words = 0;
    clues.forEach((clue, bit) => {
      const own = held[e.slot]! & (1 << bit) ? (clue.kind === "date" ? 1 : norm(e)) : 0;
      let best = own,
        sum = own;
      if (clue.kind === "word")
        for (const [n, w] of around)
          if (n && held[n.slot]! & (1 << bit)) {
            const v = w * norm(n);
            sum += v;
            if (v > best) best = v;
          }
      words += clue.weight * (best + W.echo * (sum - best));
    });
    const c = (n: Entry | undefined): number => (n && closeness.get(n)) ?? 0;
    let raw =
      words +
      W.thread * (threads.get(e.thread) ?? 0) +
      W.meaning *
        (c(e) +
          (asked ? W.mAsked : W.mBefore) * c(e.previous) +
          W.mAfter * c(e.next) +
          W.mThread * (mt.get(e.thread) ?? 0));
    if (question.speakers.size && !(e.speaker && question.speakers.has(e.speaker))) raw /= W.speaker;
    if (dateBit && !(held[e.slot]! & dateBit)) raw /= W.date;
    if (e.traits & TRAIT.tellsTime) raw *= question.asksWhen ? W.when : W.time;
    if (e.traits & TRAIT.asks) raw *= W.asks;
    if (e.traits & TRAIT.firstPerson) raw *= W.first;
    if (e.traits & TRAIT.assistant) raw *= W.assistant;
    if (e.traits & TRAIT.tool) raw *= W.tool;
    if (!e.previous && e.next) raw *= W.opening;
    raw *= Math.min(e.length / meanLength, 2) ** W.substance;
    out.push({ entry: e, score: Math.tanh(raw) });
  }
  return out.sort((a, b) => b.score - a.score || b.entry.slot - a.entry.slot).slice(0, limit);
}
