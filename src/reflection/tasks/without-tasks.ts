import type { Context } from "../../core/context.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";

/** Drops each fact that is only the wording of trajectories' tasks. Being set the same task often makes it no fact. */
export async function withoutTasks(
  { store }: Context,
  drafts: readonly LessonDraft[],
): Promise<LessonDraft[]> {
  const kept: LessonDraft[] = [];
  for (const draft of drafts) {
    const cited = await store.memories.get(draft.sources.flatMap(({ memory_id }) => memory_id ?? []));
    const quotes = new Set(draft.sources.map(({ quote }) => quote));
    const isTask = cited.every(({ source, text }) => source === "trajectory" && quotes.has(text));
    if (draft.content.kind !== "fact" || !isTask) kept.push(draft);
  }
  return kept;
}
