import type { Context } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { LessonDraft } from "../core/records/lesson-content.ts";

const LISTED = /^[\w.-]{1,60} ?[:=] ?\S{1,60}$/;
const PASTED_LINES = 20;

/**
 * Drops each fact that is only the wording of tasks: a trajectory's whole task, or a `name: value` line of output
 * pasted into a long brief. Being set the same task often makes it no fact.
 */
export async function withoutTasks(
  { store }: Context,
  drafts: readonly LessonDraft[],
): Promise<LessonDraft[]> {
  const kept: LessonDraft[] = [];
  for (const draft of drafts) {
    const cited = await store.memories.get(draft.sources.flatMap(({ memory_id }) => memory_id ?? []));
    const isWording = ({ id, source, text }: StoredMemory): boolean => {
      const quote = draft.sources.find(({ memory_id }) => memory_id === id)?.quote ?? "";
      if (source === "trajectory" && quote === text) return true;
      return LISTED.test(quote.trim()) && text.split("\n", PASTED_LINES).length === PASTED_LINES;
    };
    if (draft.content.kind !== "fact" || !cited.every(isWording)) kept.push(draft);
  }
  return kept;
}
