import type { Context } from "../../core/context.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import { count } from "../../core/wording.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { withFlag } from "./flags.ts";

/**
 * Flags each version of these lessons that rests on a retracted memory, or cites its session as a whole, and
 * drops that evidence. A released one stays in use, no longer shown as proven, until a maintainer has looked.
 * Ids that name no lesson are passed over. Returns the ids of the lessons flagged.
 */
export function flagLostEvidence(
  context: Context,
  lessonIds: readonly string[],
  memoryIds: readonly string[],
): Promise<string[]> {
  return atGate(context, async (inner) => {
    const { store } = inner;
    const gone = new Set(memoryIds);
    const sessions = new Set(
      (await store.memories.get(memoryIds)).flatMap((memory) => memory.session_id ?? []),
    );
    const isLost = ({ session_id, memory_id }: Source): boolean =>
      memory_id === undefined ? sessions.has(session_id) : gone.has(memory_id);
    const resting = await store.derivations.derivedFrom([...gone, ...sessions]);

    const flagged = new Set<string>();
    for (const id of new Set([...lessonIds, ...resting.map((each) => each.derived_id)])) {
      for (const lesson of await store.lessons.versions(id)) {
        const lost = lesson.sources.filter(isLost).length;
        if (lost === 0) continue;
        const message = `${count(lost, "piece")} of its evidence ${lost === 1 ? "was" : "were"} retracted.`;
        const sources = lesson.sources.filter((source) => !isLost(source));
        const details = { flag: "evidence_lost", lost };
        await takeStep(
          inner,
          "lesson_flagged",
          withFlag({ ...lesson, sources }, "evidence_lost", message),
          details,
        );
        flagged.add(id);
      }
    }
    return [...flagged];
  });
}
