import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Collection, Entry } from "../../core/ports/search-records.ts";
import type { MemoryKind, ScoreExplanation } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { withCurrency } from "../facts/with-currency.ts";
import { closenessTo } from "./closeness.ts";
import { explain, type Ranked, rank } from "./rank.ts";
import { type Question, readQuestion } from "./read-question.ts";
import { RERANKED, rerank } from "./rerank.ts";
import { inFirstPerson } from "./speakers.ts";
import { withinBudget } from "./within-budget.ts";

/** Facts fold into their episodes and repeats into one hit, so more are ranked than are asked for. */
const RANKED_PER_RESULT = 5;
const SPARE_RESULTS = 4;

export interface RecallRequest {
  query: string;
  filter: OwnerFilter;
  limit: number;
  max_tokens?: number | undefined;
  kinds?: readonly MemoryKind[] | undefined;
  /** ISO 8601 in UTC: only what had been observed by then, and only what had been recorded by then. */
  as_of?: string | undefined;
  known_at?: string | undefined;
  explain?: boolean | undefined;
}

export interface Recalled extends StoredMemory {
  /** From 0 to 1. */
  score: number;
  explanation?: ScoreExplanation | undefined;
}

/** The memories that best answer a query, by its words, its dates and, with an embedder, its meaning. */
export async function recallMemories(context: Context, request: RecallRequest): Promise<Recalled[]> {
  const { query, filter, limit, max_tokens, as_of } = request;
  const depth = Math.max(limit * RANKED_PER_RESULT, RERANKED);

  const collection = await context.store.search.collection(filter);
  const admits = admission(request, collection);
  const question = await readQuestion(
    query,
    collection,
    as_of === undefined ? context.now() : new Date(as_of),
  );
  const meant = inFirstPerson(query, question.speakers);
  const closeness = await closenessTo(context, meant, collection, { limit: depth, admits });
  const ranked = rank({ question, entries: collection.entries, closeness, admits }, depth);
  const best = context.reranker ? await rerank(context, context.reranker, query, ranked) : ranked;

  const results = await currentMemories(context, best, question, request);
  return max_tokens === undefined ? results : withinBudget(context, results, max_tokens);
}

function admission(
  { kinds, as_of, known_at }: RecallRequest,
  { withdrawn }: Collection,
): (entry: Entry) => boolean {
  const observedBy = as_of === undefined ? Infinity : Date.parse(as_of);
  const recordedBy = known_at === undefined ? Infinity : Date.parse(known_at);
  return (entry) =>
    entry.observed <= observedBy &&
    entry.recorded <= recordedBy &&
    (kinds?.includes(entry.kind) ?? true) &&
    !withdrawn.has(entry.slot);
}

/** Reads no more of the ranked memories than it takes to fill the limit. */
async function currentMemories(
  context: Context,
  ranked: Ranked[],
  question: Question,
  request: RecallRequest,
): Promise<Recalled[]> {
  const { filter, kinds, as_of, known_at, limit } = request;
  for (let count = limit + SPARE_RESULTS; ; count *= 2) {
    const wanted = new Map(ranked.slice(0, count).map((result) => [result.entry.sequence, result]));
    const memories = await context.store.memories.at([...wanted.keys()]);
    const scored = memories
      .filter((memory) => memory.state === "visible")
      .map((memory): Recalled => {
        const result = wanted.get(memory.sequence) as Ranked;
        return Object.assign(
          memory,
          { score: result.score },
          request.explain ? { explanation: explain(result, question) } : {},
        );
      });
    const current = await withCurrency(context, scored, { filter, kinds, as_of, known_at });
    if (current.length >= limit || count >= ranked.length) return current.slice(0, limit);
  }
}
