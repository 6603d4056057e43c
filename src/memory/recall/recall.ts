import type { Context } from "../../core/context.ts";
import { messageOf } from "../../core/errors.ts";
import type { Collection, Entry, StoredMemory } from "../../core/ports/memory-records.ts";
import type { Reranker } from "../../core/ports/model.ts";
import type { MemoryKind, ScoreExplanation } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { count } from "../../core/wording.ts";
import { estimateTokens } from "../../text/index.ts";
import { type CurrencyOptions, withCurrency } from "../facts/with-currency.ts";
import { fitForModel, TRAIT } from "./analyse.ts";
import { clueAsTyped } from "./as-typed.ts";
import { USUALLY_UNRELATED } from "./closeness.ts";
import { embedQuery } from "./embed-texts.ts";
import { newerFirst } from "./newer-first.ts";
import { explain, type Ranked, rank } from "./rank.ts";
import { type Question, readQuestion } from "./read-question.ts";
import { inFirstPerson, speechOf } from "./speakers.ts";

/** Facts fold into their episodes and repeats into one hit, so more are ranked than are asked for. */
const RANKED_PER_RESULT = 5;
const SPARE_RESULTS = 4;

export interface RecallRequest {
  query: string;
  filter: OwnerFilter;
  limit: number;
  max_tokens?: number | undefined;
  kinds?: readonly MemoryKind[] | undefined;
  /** Values that a memory's metadata must have. */
  metadata?: Record<string, unknown> | undefined;
  /** ISO 8601 in UTC: only what had been observed by then, and only what had been recorded by then. */
  as_of?: string | undefined;
  known_at?: string | undefined;
  explain?: boolean | undefined;
  /** Look for a query of common words alone as it was typed. It reads texts, so it is for a caller's own query. */
  as_typed?: boolean | undefined;
}

export interface Recalled extends StoredMemory {
  /** From 0 to 1. */
  score: number;
  explanation?: ScoreExplanation | undefined;
}

/** The memories that best answer a query, by its words, its dates and, with an embedder, its meaning. */
export async function recallMemories(context: Context, request: RecallRequest): Promise<Recalled[]> {
  const { query, filter, limit, max_tokens, as_of, metadata } = request;
  const depth = Math.max(limit * RANKED_PER_RESULT, RERANKED);

  const collection = await context.store.search.collection(filter);
  const matching = metadata && new Set(await context.store.memories.withMetadata(filter, metadata));
  const wanted = ({ sequence }: { sequence: number }): boolean => matching?.has(sequence) ?? true;
  const isAdmitted = admission(request, collection);
  const admits = (entry: Entry): boolean => isAdmitted(entry) && wanted(entry);
  const question = await readQuestion(
    query,
    collection,
    as_of === undefined ? context.now() : new Date(as_of),
  );
  const typed = request.as_typed && (await clueAsTyped(context, query, filter, collection));
  if (typed) question.clues = [typed];
  const meant = inFirstPerson(query, question.speakers);
  const closeness = await closenessTo(context, meant, collection, { limit: depth, admits });
  const ranked = rank({ question, entries: collection.entries, closeness, admits }, depth);
  const best = context.reranker ? await rerank(context, context.reranker, query, ranked) : ranked;
  const ordered =
    filter.user_id === undefined
      ? best
      : await newerFirst(context, best, { query, question, collection, admits });

  const results = await currentMemories(context, ordered, question, { ...request, wanted });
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
  request: RecallRequest & CurrencyOptions,
): Promise<Recalled[]> {
  const { limit } = request;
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
    const current = await withCurrency(context, scored, request);
    if (current.length >= limit || count >= ranked.length) return current.slice(0, limit);
  }
}

/** The results whose texts fit in `maxTokens` together, best first. None is cut short, and a warning counts the rest. */
function withinBudget<T extends { id: string; text: string }>(
  context: Context,
  results: T[],
  maxTokens: number,
): T[] {
  const kept: T[] = [];
  const omitted: T[] = [];
  let left = maxTokens;
  for (const result of results) {
    const tokens = estimateTokens(result.text);
    if (tokens > left) {
      omitted.push(result);
      continue;
    }
    kept.push(result);
    left -= tokens;
  }
  if (omitted[0]) {
    context.warn({
      code: "token_budget",
      message: `${count(omitted.length, "result")} did not fit in ${count(maxTokens, "token")}. The best of them is ${omitted[0].id}.`,
    });
  }
  return kept;
}

const FEWEST_COMPARED = 200;

/**
 * How close in meaning the nearest entries are to the query, closest first: 0 for no closer than any text,
 * and 1 for the same. It is empty without an embedder, and also, with a warning, when that fails.
 */
async function closenessTo(
  context: Context,
  query: string,
  collection: Collection,
  { limit, admits }: { limit: number; admits(entry: Entry): boolean },
): Promise<Map<Entry, number>> {
  const { embedder } = context;
  const closeness = new Map<Entry, number>();
  if (!embedder || collection.entries.length === 0) return closeness;

  let vector: ArrayLike<number> | undefined;
  try {
    vector = await embedQuery(embedder, query);
  } catch (error) {
    context.warn({
      code: "embedding_failed",
      message: `Only keywords were searched, because embedding failed: ${messageOf(error)}`,
    });
  }
  if (!vector) return closeness;

  const asked = { model: embedder.name, vector, limit: Math.max(limit, FEWEST_COMPARED), admits };
  const { nearest, background, lacking, warning } = await collection.similarTo(asked);
  if (warning) context.warn(warning);
  if (lacking > 0) {
    context.warn({
      code: "embeddings_pending",
      message: `Only keywords can find ${count(lacking, "memory", "memories")} that ${embedder.name} has not embedded. Run \`hardwon embed\` (memory_embed) to catch up.`,
    });
  }
  const floor = Math.max(embedder.unrelated ?? USUALLY_UNRELATED, background ?? 0);
  for (const { entry, similarity } of nearest) {
    if (similarity > floor) closeness.set(entry, Math.min(1, (similarity - floor) / (1 - floor)));
  }
  return closeness;
}

/** How many of the best results a reranker reads. */
const RERANKED = 30;
/** The reranker's part in the score. It sees neither dates nor the rest of the conversation. */
const SAY = 0.1;
/** The end of the turn before, which is where its question stands. */
const LEAD_IN = 300;
const SUREST = 1 - 1e-5;

/** Blends a reranker's opinion into the first results. If it fails, they stay as they are, with a warning. */
async function rerank(
  context: Context,
  reranker: Reranker,
  query: string,
  ranked: Ranked[],
): Promise<Ranked[]> {
  const read = ranked.slice(0, RERANKED);
  if (read.length === 0) return ranked;
  const passages = await passagesOf(
    context,
    read.map(({ entry }) => entry),
  );
  let opinions: number[];
  try {
    opinions = await reranker.score(fitForModel(query), passages);
  } catch (error) {
    context.warn({ code: "reranking_failed", message: `The results were not reranked: ${messageOf(error)}` });
    return ranked;
  }

  // One that it didn't read counts as the one that it liked least, and so stays behind them all.
  const worst = Math.min(...opinions);
  return ranked
    .map((result, index) => ({
      ...result,
      score: blend(result.score, opinions[index] ?? worst),
      reranker: opinions[index],
    }))
    .sort((a, b) => b.score - a.score);
}

/** In log odds, where a cross-encoder's scores are spread evenly. */
function blend(score: number, opinion: number): number {
  const logOdds = (chance: number): number => {
    const bounded = Math.min(SUREST, Math.max(1 - SUREST, chance));
    return Math.log(bounded / (1 - bounded));
  };
  return 1 / (1 + Math.exp(-(logOdds(score) + SAY * logOdds(opinion))));
}

async function passagesOf({ store }: Context, entries: Entry[]): Promise<string[]> {
  const leadIn = ({ previous, traits }: Entry): Entry | undefined =>
    traits & TRAIT.spoken ? previous : undefined;
  const sequences = new Set(
    entries.flatMap((entry) => [entry.sequence, leadIn(entry)?.sequence ?? entry.sequence]),
  );
  const texts = new Map<number | undefined, string>();
  for (const memory of await store.memories.at([...sequences])) {
    const { speaker, said } = speechOf(memory);
    texts.set(memory.sequence, speaker === null ? said : `${speaker}: ${said}`);
  }
  return entries.map((entry) => {
    const before = texts.get(leadIn(entry)?.sequence)?.slice(-LEAD_IN).toWellFormed();
    const own = fitForModel(texts.get(entry.sequence) ?? "");
    return before === undefined ? own : `${before}\n${own}`;
  });
}
