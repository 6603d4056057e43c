import type { Context } from "../../core/context.ts";
import type { FoundFact } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";

export type Scored = StoredMemory & { score: number };

/** A lesson in one of these no longer holds its statements together. */
const UNMERGED = new Set<LessonStatus>(["rejected", "rolled_back", "demoted", "expired"]);

/** An episode with more text than this beside its fact has something else to say, and keeps its place. */
const SPARE_CHARACTERS = 30;

/** Gives each fact's place to its episode, where that says as much, so that one statement takes one place. */
export async function foldIntoSources<T extends Scored>(
  { store }: Context,
  results: T[],
  facts: readonly FoundFact[],
): Promise<T[]> {
  if (!results.some(({ kind }) => kind === "fact")) return results;
  const byId = new Map(facts.map((fact) => [fact.memory_id, fact]));
  const found = new Map<string, StoredMemory>(results.map((result) => [result.id, result]));
  const missing = new Set(
    results.flatMap(({ id }) => byId.get(id)?.source_id ?? []).filter((id) => !found.has(id)),
  );
  for (const source of await store.memories.get([...missing])) found.set(source.id, source);

  const folded = new Map<string, T>();
  for (const result of results) {
    const fact = byId.get(result.id);
    const source = fact && found.get(fact.source_id);
    const spelledOut =
      result.origin === "rule" || (fact && source?.text.toLowerCase().includes(fact.value.toLowerCase()));
    const hit = source && spelledOut ? { ...result, ...source, score: result.score } : result;
    if (!folded.has(hit.id)) folded.set(hit.id, hit);
  }
  return [...folded.values()];
}

/** Keeps the best hit of each consolidated group, with the group's lesson and sources in its metadata. */
export async function foldGroups<T extends Scored>(
  { store }: Context,
  results: T[],
  facts: readonly FoundFact[],
): Promise<T[]> {
  const grouped = facts.filter((fact) => fact.group_key !== null);
  if (grouped.length === 0) return results;
  const groups = new Map<string | null, { lesson_id: string; sources: string[] } | undefined>();
  for (const { group_key, project_id } of grouped) {
    if (group_key === null || groups.has(group_key)) continue;
    const lesson = await store.lessons.byKey(project_id, group_key);
    const sources = lesson?.sources.flatMap((source) => source.memory_id ?? []) ?? [];
    groups.set(
      group_key,
      lesson && !UNMERGED.has(lesson.status) ? { lesson_id: lesson.id, sources } : undefined,
    );
  }

  const shown = new Set<string>();
  return results.flatMap((result) => {
    const fact = grouped.find(
      ({ memory_id, source_id }) => memory_id === result.id || source_id === result.id,
    );
    const consolidated = fact && groups.get(fact.group_key);
    if (!fact || !consolidated || result.outdated) return [result];
    if (shown.has(consolidated.lesson_id))
      return result.text.length > fact.text.length + SPARE_CHARACTERS ? [result] : [];
    shown.add(consolidated.lesson_id);
    return [{ ...result, metadata: { ...result.metadata, consolidated } }];
  });
}
