import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { isPause } from "../../core/records/task.ts";
import { replayRecorded } from "../checks/replay-recorded.ts";
import { atGate, takeStep } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { flagOf, withFlag } from "../lifecycle/flags.ts";
import { withdraw } from "../lifecycle/transitions.ts";
import { creditOutcome } from "./credit-outcome.ts";

const CONTRADICTED = "The call that it speaks against has worked under its conditions.";

/**
 * A call that a taboo speaks against worked under its conditions. That ends a taboo from a passing cause,
 * since the cause has passed, and counts as a deviation for any other. Reporting a session again changes nothing.
 */
export function reportContradiction(context: Context, lessonId: string, source: Source): Promise<void> {
  return atGate(context, async (inner) => {
    await expireDue(inner);
    const events = await inner.store.audit.list({ subject_id: lessonId });
    if (events.some(({ payload }) => payload?.contradicted_in === digest(source.session_id))) return;
    for (const lesson of await inner.store.lessons.versions(lessonId)) {
      if (isReleased(lesson) || lesson.status === "candidate") await contradict(inner, lesson, source);
    }
  });
}

async function contradict(context: Context, lesson: StoredLesson, { session_id }: Source): Promise<void> {
  const passing = lesson.lifetime_ms !== undefined;
  const waiting = lesson.status === "candidate";
  const judged = waiting ? await replayRecorded(context, lesson) : lesson;
  const marked = passing || waiting ? withFlag(judged, "contradicted", CONTRADICTED) : judged;
  await takeStep(context, "lesson_contradicted", marked, { contradicted_in: digest(session_id) });
  if (passing) await withdraw(context, marked, "expired", "the call works again");
  else if (!waiting)
    await creditOutcome(context, marked, {
      session_id,
      outcome: "deviated",
      followed: true,
      verified: false,
      observed: true,
    });
}

/** Whether a version pauses a task that has not worked since. One that has lapsed still lengthens the next pause. */
export function isOpenPause(lesson: StoredLesson): boolean {
  const stands = isReleased(lesson) || lesson.status === "candidate" || lesson.status === "expired";
  return stands && isPause(lesson.strategy?.name) && !flagOf(lesson, "contradicted");
}

/** Ends a pause on a task that has worked, so that the next one starts short again. */
export function endPause(outer: Context, lessonId: string, version: number): Promise<void> {
  return atGate(outer, async (context) => {
    const lesson = await context.store.lessons.get(lessonId, version);
    if (!lesson || !isOpenPause(lesson)) return;
    const marked = withFlag(lesson, "contradicted", "The task has worked since.");
    await takeStep(context, "lesson_contradicted", marked);
    if (lesson.status !== "expired") await withdraw(context, marked, "expired", "the task works again");
  });
}
