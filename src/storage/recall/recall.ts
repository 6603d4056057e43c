import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Entry } from "../../core/ports/search-records.ts";
import type { MemoryKind } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { withCurrency } from "../facts/with-currency.ts";
import { rank } from "./rank.ts";
import { readQuestion } from "./read-question.ts";

export interface RecallRequest {
  query: string;
  filter: OwnerFilter;
  limit: number;
  kinds?: readonly MemoryKind[] | undefined;
  as_of?: string | undefined;
  known_at?: string | undefined;
}

export async function recallMemories(
  context: Context,
  request: RecallRequest,
): Promise<(StoredMemory & { score: number })[]> {
  const { query, filter, limit, kinds, as_of, known_at } = request;
  const collection = await context.store.search.collection(filter);
  const question = await readQuestion(query, collection, context.now());
  const admits = (entry: Entry): boolean =>
    (!kinds || kinds.includes(entry.kind)) &&
    (!as_of || entry.observed <= Date.parse(as_of)) &&
    (!known_at || entry.recorded <= Date.parse(known_at));
  const ranked = rank(question, collection, new Map(), admits, limit * 2);
  const scores = new Map(ranked.map(({ entry, score }) => [entry.sequence, score]));
  const memories = await context.store.memories.at([...scores.keys()]);
  const scored = memories.map((memory) => ({ ...memory, score: scores.get(memory.sequence) ?? 0 }));
  return (await withCurrency(context, scored, { filter, kinds, as_of, known_at })).slice(0, limit);
}
