import { reach } from "../../src/advice/select/reach.ts";
import type { LiveLesson } from "../../src/core/records/stored-lesson.ts";
import { gateSettings } from "../../src/core/settings.ts";
import { type Decision, decide } from "../../src/gate/rules/decide.ts";
import { countOutcome, freshTally } from "../../src/gate/rules/tally.ts";

const { min_success_rate, canary_share } = gateSettings.parse({});

/** One session of a team canary. */
export interface Session {
  exposed: boolean;
  succeeded: boolean;
}

export interface CanaryEnd {
  step: Decision["step"];
  exposures: number;
}

/** The use, counted from 1, at which the product's rules demote a lesson released under `solo`. */
export function demotedAt(outcomes: readonly boolean[]): number | undefined {
  let tally = freshTally();
  let status: "canary" | "active" = "canary";
  for (const [index, succeeded] of outcomes.entries()) {
    tally = countOutcome(tally, asOutcome({ exposed: true, succeeded }, false), canary_share);
    const step: Decision["step"] | undefined = decide(status, tally, {
      policy: "solo",
      min_success_rate,
    })?.step;
    if (step === "demote") return index + 1;
    if (step === "promote") status = "active";
  }
  return undefined;
}

/** How the product's rules end a team canary. */
export function canaryEnd(sessions: readonly Session[]): CanaryEnd {
  let tally = freshTally();
  for (const session of sessions) {
    tally = countOutcome(tally, asOutcome(session, true), canary_share);
    const decision = decide("canary", tally, { policy: "team", min_success_rate });
    if (decision) return { step: decision.step, exposures: tally.trial.exposed.uses };
  }
  return { step: "ask_maintainer", exposures: tally.trial.exposed.uses };
}

/** Whether the product's own assignment shows a release to a session. */
export function isExposed(release_id: string, session_id: string): boolean {
  const lesson: LiveLesson = {
    ...{ id: "simulated", version: 1, kind: "playbook", flags: [], title: "Simulated", status: "canary" },
    ...{ project_id: null, release_id, canary_share },
  };
  return reach([lesson], { session_id, policy: "team", exploration_share: 0 })[0]?.arm === "shown";
}

function asOutcome({ exposed, succeeded }: Session, randomised: boolean): Parameters<typeof countOutcome>[1] {
  const outcome = succeeded ? "succeeded" : "deviated";
  return { arm: exposed ? "shown" : "held_out", randomised, outcome, followed: exposed, verified: true };
}
