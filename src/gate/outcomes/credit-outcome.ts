import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Exposure, Outcome } from "../../core/records/exposure.ts";
import type { StoredLesson, Tally } from "../../core/records/stored-lesson.ts";
import { commonFacts } from "../../memory/index.ts";
import { takeStep } from "../lifecycle/at-gate.ts";
import { flagOf, withFlag } from "../lifecycle/flags.ts";
import { activate, rollBack, withdraw } from "../lifecycle/transitions.ts";
import { decide } from "../rules/decide.ts";
import { needsMaintainer } from "../rules/release-policy.ts";
import { countOutcome, freshTally } from "../rules/tally.ts";
import { newExposure } from "./record-problem.ts";

export interface OutcomeReport {
  session_id?: string | undefined;
  outcome: Outcome;
  followed: boolean;
  /** It is the word of a maintainer, or of a harness with that role. */
  verified: boolean;
  /** It was read from a recorded call. Any agent's token can record one, so that verifies it only under `solo`. */
  observed?: boolean | undefined;
  environment?: Environment | undefined;
  note?: string | undefined;
}

export interface Credit {
  lesson: StoredLesson;
  /** False if the version was never released, or the report is an agent's and no exposure awaited it. */
  counted: boolean;
}

/** Counts a session's outcome for a version, and takes the step that the rules then call for. Call it inside `atGate`. */
export async function creditOutcome(
  context: Context,
  lesson: StoredLesson,
  report: OutcomeReport,
): Promise<Credit> {
  const { release_id } = lesson;
  if (release_id === null) return { lesson, counted: false };
  const { exposures } = context.store;
  const before = await exposureOf(context, lesson, release_id, report.session_id);
  const deviated = report.outcome === "deviated" && report.followed;
  const noted = { ...before, deviations: before.deviations + Number(deviated) };
  const verified = report.verified || (report.observed === true && context.policy === "solo");
  const isRefused = report.observed ? before.verified : before.arm === "unoffered" || before.outcome !== null;

  if (!verified && isRefused) {
    // The retry breaker only spares the session itself, so it takes the agent's word.
    if (deviated && report.session_id !== undefined) await exposures.save(noted);
    return { lesson, counted: false };
  }

  const after: Exposure = {
    ...noted,
    outcome: report.outcome,
    followed: report.followed && (before.arm === "shown" || before.arm === "unoffered"),
    verified,
    environment: { ...before.environment, ...commonFacts(context.store.viewer, report.environment ?? {}) },
    note: report.note ?? null,
    reported_by: context.actor.name,
    reported_at: context.now().toISOString(),
    position: (await exposures.lastPosition(release_id)) + 1,
  };
  await exposures.save(after);
  const tally =
    before.outcome === null
      ? countOutcome(lesson.tally, after, lesson.canary_share)
      : await recount(context, lesson, release_id);
  const worked = after.verified && after.followed && after.outcome === "succeeded";
  const counted = { ...lesson, tally, verified_at: worked ? after.reported_at : lesson.verified_at };
  await context.store.lessons.update(counted);
  return { lesson: await followRules(context, counted, verified), counted: true };
}

async function exposureOf(
  { store, now }: Context,
  { id, version, project_id }: StoredLesson,
  release_id: string,
  session_id: string | undefined,
): Promise<Exposure> {
  const [known] = session_id === undefined ? [] : await store.exposures.list({ release_id, session_id });
  const offer = { lesson_id: id, version, release_id, arm: "unoffered", randomised: false } as const;
  const session = { session_id: session_id ?? newId("ses"), anonymous: session_id === undefined };
  return known ?? newExposure(offer, { ...session, project_id, environment: {}, at: now().toISOString() });
}

/** The counters depend on order, so an outcome that replaces another means counting from the start. */
async function recount({ store }: Context, lesson: StoredLesson, release_id: string): Promise<Tally> {
  const reported = await store.exposures.list({ release_id, reported: true });
  return reported
    .sort((a, b) => Number(a.position) - Number(b.position))
    .reduce((tally, each) => countOutcome(tally, each, lesson.canary_share), freshTally(lesson.tally.proof));
}

async function followRules(context: Context, lesson: StoredLesson, verified: boolean): Promise<StoredLesson> {
  if (lesson.status !== "canary" && lesson.status !== "active") return lesson;
  const { policy, settings } = context;
  const decision = decide(lesson.status, lesson.tally, {
    policy,
    min_success_rate: settings.min_success_rate,
  });
  if (!decision) return lesson;
  const { step, reason } = decision;
  if (step === "demote") return withdraw(context, lesson, "demoted", reason);
  if (step === "roll_back") return rollBack(context, lesson, reason);
  if (step === "promote" && !verified) return lesson;
  if (step === "promote" && !needsMaintainer(lesson))
    return activate(context, lesson, { proven: true, reason });
  const code = step === "promote" ? "ready" : "undecided";
  if (flagOf(lesson, code)) return lesson;
  const message = step === "promote" ? `It has proven itself: ${reason}.` : `${reason}.`;
  return takeStep(context, "lesson_flagged", withFlag(lesson, code, message), { flag: code });
}
