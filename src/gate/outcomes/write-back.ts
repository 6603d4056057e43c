import type { Context } from "../../core/context.ts";
import type { Exposure } from "../../core/records/exposure.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { findVersions, type LessonReference } from "../lessons/find-lesson.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { type Credit, creditOutcome, type OutcomeReport } from "./credit-outcome.ts";

/** Reports how one lesson went. It counts for the version that the session saw, else for the one in use. */
export function writeBack(
  context: Context,
  reference: LessonReference,
  report: OutcomeReport,
): Promise<Credit> {
  return atGate(context, async (inner) => {
    await expireDue(inner);
    const versions = await findVersions(inner, reference);
    const seen = await exposureMeant(inner, versions, report);
    const lesson =
      versions.find((version) => version.release_id === seen?.release_id) ??
      versions.find(isReleased) ??
      versions.find((version) => version.release_id !== null) ??
      versions[0];
    if (seen?.anonymous && report.session_id !== undefined)
      await inner.store.exposures.adopt(seen, report.session_id);
    const credit = await creditOutcome(inner, lesson, {
      ...report,
      session_id: report.session_id ?? seen?.session_id,
    });
    if (credit.counted && seen) await settleProblems(inner, seen, report);
    await creditHoldout(
      inner,
      versions.filter((version) => version !== lesson),
      report,
    );
    return credit;
  });
}

/** The session's own exposure. A caller that named no session on one side or the other means the last one still open. */
async function exposureMeant(
  { store }: Context,
  versions: readonly StoredLesson[],
  { session_id, verified }: OutcomeReport,
): Promise<Exposure | undefined> {
  const releases = versions.flatMap((version) => version.release_id ?? []);
  if (session_id !== undefined) {
    const own = (await store.exposures.list({ session_id })).filter((each) =>
      releases.includes(each.release_id),
    );
    const meant = own.findLast((each) => each.arm === "shown") ?? own.at(-1);
    if (meant || verified) return meant;
  }
  for (const release_id of releases) {
    const [open] = await store.exposures.list({
      release_id,
      arm: "shown",
      anonymous: true,
      reported: false,
      limit: 1,
    });
    if (open) return open;
  }
  return undefined;
}

/** A session that used the active version, being held out of its successor's canary, is that canary's control. */
async function creditHoldout(
  context: Context,
  others: readonly StoredLesson[],
  report: OutcomeReport,
): Promise<void> {
  const canary = others.find(({ status }) => status === "canary");
  const { session_id } = report;
  if (!canary?.release_id || session_id === undefined) return;
  const heldOut = await context.store.exposures.count({
    release_id: canary.release_id,
    session_id,
    arm: "held_out",
  });
  if (heldOut > 0) await creditOutcome(context, canary, { ...report, followed: false });
}

async function settleProblems({ store }: Context, exposure: Exposure, report: OutcomeReport): Promise<void> {
  for (const problem of await store.exposures.problems({ session_id: exposure.session_id })) {
    if (!problem.offers.some((offer) => offer.release_id === exposure.release_id)) continue;
    const followed = problem.followed === true || (report.followed && exposure.arm === "shown");
    await store.exposures.settleProblem(problem.receipt, {
      outcome: report.outcome,
      followed,
      steps: problem.steps,
    });
  }
}
