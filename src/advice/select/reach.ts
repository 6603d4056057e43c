import type { Policy } from "../../core/actor.ts";
import { digest } from "../../core/digest.ts";
import type { Arm } from "../../core/records/exposure.ts";
import type { LiveLesson } from "../../core/records/stored-lesson.ts";

/** Who is asking. */
export interface Audience {
  session_id: string;
  /** Knowledge holds this user's records and those of no user, never another's. Hooks have no user. */
  user_id?: string | null | undefined;
  policy: Policy;
  exploration_share: number;
}

/** A session that no canary holds out and no exploration withholds from. */
export const EVERYONE: Audience = { session_id: "", policy: "solo", exploration_share: 0 };

export interface Reached {
  lesson: LiveLesson;
  arm: Exclude<Arm, "unoffered">;
  randomised: boolean;
}

/**
 * The released versions that concern a session, and whether it gets to see each. Within its reach a canary
 * stands in for the active version. The same session always gets the same answer.
 */
export function reach(lessons: readonly LiveLesson[], audience: Audience): Reached[] {
  const { session_id, exploration_share } = audience;
  const exploring = exploration_share > 0 && lot("exploration", session_id) < exploration_share;
  const released = lessons
    .filter(({ status }) => status === "canary" || status === "active")
    .map((lesson) => assign(lesson, audience));
  const onTrial = new Set(
    released
      .filter(({ lesson, arm }) => lesson.status === "canary" && arm === "shown")
      .map(({ lesson }) => lesson.id),
  );
  return released
    .filter(({ lesson }) => lesson.status === "canary" || !onTrial.has(lesson.id))
    .map((each) =>
      exploring && isOptional(each.lesson) ? { ...each, arm: "explored", randomised: false } : each,
    );
}

/** Under `team`, this share of sessions gets no precedents, so that their worth can be measured. */
const PRECEDENT_HOLDOUT = 0.1;

export function isHeldOutOfPrecedents({ policy, session_id }: Audience): boolean {
  return policy === "team" && lot("precedents", session_id) < PRECEDENT_HOLDOUT;
}

function assign(lesson: LiveLesson, { policy, session_id }: Audience): Reached {
  const randomised = policy === "team" && lesson.status === "canary";
  const heldOut = randomised && lot(`${lesson.release_id}`, session_id) >= lesson.canary_share;
  return { lesson, arm: heldOut ? "held_out" : "shown", randomised };
}

/** Exploring means finding one's own way. It never means losing a warning, a fact or a rule. */
function isOptional({ kind }: LiveLesson): boolean {
  return kind === "playbook" || kind === "skill";
}

/** A number from 0 up to 1 that looks random and is fixed by its arguments. */
function lot(salt: string, sessionId: string): number {
  return Number.parseInt(digest([salt, sessionId]).slice(0, 8), 16) / 2 ** 32;
}
