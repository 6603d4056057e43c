import type { Environment } from "./environment.ts";

/**
 * Whether a session saw a lesson that applied to it. It was `held_out` by a team canary, `explored` without it
 * under the exploration share, or `unoffered`: an outcome was reported although Hardwon never showed it.
 */
export type Arm = "shown" | "held_out" | "explored" | "unoffered";

/** `outage` is a failure that had nothing to do with the lesson. */
export type Outcome = "succeeded" | "deviated" | "outage";

export interface Offer {
  lesson_id: string;
  version: number;
  release_id: string;
  arm: Arm;
  /** A team canary chose the arm by chance, so the outcome counts in its test. */
  randomised: boolean;
}

/** One release of a lesson in one session. It holds one outcome, the last. */
export interface Exposure extends Offer {
  /** The caller's session, or a made-up one where it named none. */
  session_id: string;
  anonymous: boolean;
  project_id: string | null;
  environment: Environment;
  at: string;
  outcome: Outcome | null;
  followed: boolean | null;
  /** The outcome is an exit code, or the verdict of a person or harness, and not an agent's own word. */
  verified: boolean;
  reported_by: string | null;
  reported_at: string | null;
  /** Rises with each outcome of the release, so that they can be replayed in order. */
  position: number | null;
  /** Every deviation reported in the session, for the retry breaker. */
  deviations: number;
  note: string | null;
}

/** One request for lessons, also when none applied. */
export interface Problem {
  receipt: string;
  /** A `query` asked for playbooks; a `call` was checked and drew a caution. */
  kind: "query" | "call";
  query: string;
  session_id: string;
  project_id: string | null;
  user_id: string | null;
  environment: Environment;
  at: string;
  offers: Offer[];
  /** The ids of the lessons that matched and were blocked. */
  blocked: string[];
  outcome: Outcome | null;
  /** Whether any offered lesson was followed, once that is reported. */
  followed: boolean | null;
  /** How many steps solving it took, where the reporter said. */
  steps: number | null;
}
