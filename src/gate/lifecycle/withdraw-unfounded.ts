import type { Context } from "../../core/context.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { rollBack, withdraw } from "./transitions.ts";

const REASON = "It was learned from runs that had been misread, and their correction doesn't bear it out.";
/** What it takes for a mistake to be a recurring one. */
const ENOUGH_SESSIONS = 2;

/**
 * Judges the learned lessons that rest on `doubted` memories, after the learners have read the corrected runs.
 * A version stands if it was drafted again (`redrafted`), or has enough other evidence. Any other is taken out of use.
 */
export function withdrawUnfounded(
  outer: Context,
  doubted: readonly string[],
  redrafted: readonly Pick<StoredLesson, "id" | "version">[],
): Promise<void> {
  return atGate(outer, async (context) => {
    const { lessons, derivations, summaries } = context.store;
    const [inDoubt, visible] = [new Set(doubted), await summaries.visible(doubted)];
    const isSound = ({ memory_id = "" }: Source): boolean => !inDoubt.has(memory_id);

    for (const id of new Set((await derivations.derivedFrom(doubted)).map(({ derived_id }) => derived_id))) {
      // Oldest first, so that rolling one back brings back no other that is unfounded.
      for (const lesson of (await lessons.versions(id)).toReversed()) {
        const sound = lesson.sources.filter(isSound);
        if (lesson.origin !== "rule" || sound.length === lesson.sources.length) continue;
        const isRedrafted = redrafted.some((each) => each.id === id && each.version === lesson.version);
        const sources = isRedrafted
          ? lesson.sources.filter((source) => isSound(source) || visible.has(source.memory_id ?? ""))
          : sound;
        const lost = lesson.sources.length - sources.length;
        if (lost === 0) continue;
        const corrected = await takeStep(
          context,
          "lesson_evidence_corrected",
          { ...lesson, sources },
          { lost },
        );
        const needed = Math.min(ENOUGH_SESSIONS, sessionsIn(lesson.sources));
        if (isRedrafted || sessionsIn(sources) >= needed) continue;
        if (isReleased(lesson)) await rollBack(context, corrected, REASON);
        else if (["candidate", "superseded"].includes(lesson.status))
          await withdraw(context, corrected, "expired", REASON);
      }
    }
  });
}

function sessionsIn(sources: readonly Source[]): number {
  return new Set(sources.map(({ session_id }) => session_id)).size;
}
