import type { Context } from "../core/context.ts";
import type { Source } from "../core/records/lesson-content.ts";
import type { Origin } from "../core/records/memory.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { takeStep } from "./at-gate.ts";
import { replayRecorded } from "./checks/replay-recorded.ts";
import { flagOf, withoutFlags } from "./flags.ts";
import { creditOutcome } from "./outcomes/credit-outcome.ts";
import { failedChecks, isReleased, needsMaintainer } from "./rules/release-policy.ts";
import { keptSources, tieToSources } from "./sources.ts";
import { enterCanary, requeue } from "./transitions.ts";

/** Adds evidence to a version that already says the same. It renews one that has expired. */
export async function joinEvidence(
  context: Context,
  lesson: StoredLesson,
  fresh: readonly Source[],
  origin: Origin,
): Promise<StoredLesson> {
  // Evidence is shown with a lesson, so an agent must not be able to add any to one that has left review.
  const waiting = lesson.status === "candidate" || lesson.status === "expired";
  if (fresh.length === 0 || (origin === "model" && !waiting)) return lesson;
  const cited = { ...lesson, sources: [...lesson.sources, ...keptSources(fresh, lesson.project_id)] };
  await tieToSources(context, lesson.id, fresh);
  const joined = await takeStep(
    context,
    "lesson_evidence_added",
    waiting ? await replayRecorded(context, cited) : cited,
    {
      sources: fresh.length,
    },
  );
  if (joined.status === "expired") return renew(context, joined, origin);
  const restated = origin === "rule" && joined.kind === "fact" && isReleased(joined);
  return restated ? creditRestatements(context, joined, fresh) : joined;
}

/**
 * A lapse lets the call be tried again. If recorded runs then show the same failure, the lesson returns for
 * twice as long, under the approval that it had. Anyone else's word only puts it back in the queue.
 */
async function renew(context: Context, lesson: StoredLesson, origin: Origin): Promise<StoredLesson> {
  const reason = "fresh evidence";
  const lapsed =
    lesson.release_id !== null && !flagOf(lesson, "unproven") && !flagOf(lesson, "evidence_lost");
  if (origin !== "rule" || !lapsed || needsMaintainer(lesson) || failedChecks(lesson).length > 0) {
    return requeue(context, withoutFlags(lesson, "contradicted"), reason);
  }
  const renewals = flagOf(lesson, "contradicted") ? 0 : lesson.renewals + 1;
  return enterCanary(context, "lesson_renewed", { ...lesson, renewals }, { reason });
}

/** A fact succeeds by being stated again. */
async function creditRestatements(
  context: Context,
  fact: StoredLesson,
  fresh: readonly Source[],
): Promise<StoredLesson> {
  let lesson = fact;
  for (const session_id of new Set(fresh.map((source) => source.session_id))) {
    ({ lesson } = await creditOutcome(context, lesson, {
      session_id,
      outcome: "succeeded",
      followed: true,
      verified: true,
    }));
  }
  return lesson;
}
