import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import type { Check, Lesson } from "../../core/records/lesson.ts";
import { doubtsAbout } from "../../core/records/lesson-view.ts";
import {
  evaluationSeenBy,
  isReleased,
  type StoredLesson,
  sourcesSeenBy,
} from "../../core/records/stored-lesson.ts";
import { flagOf } from "../lifecycle/flags.ts";
import { nextStep } from "./next-step.ts";

/** A version as callers see it, in full. */
export function presentLesson({ policy, now, store }: Context, stored: StoredLesson): Lesson {
  const {
    key,
    release_id,
    canary_share,
    tally,
    displaced,
    renewals,
    evaluations,
    repository,
    repeats,
    narrows,
    ...lesson
  } = stored;
  const { successes, deviations } = tally.health;
  const sources = sourcesSeenBy(store.viewer, stored);
  const uses = successes + deviations;
  const since = Date.parse(stored.verified_at ?? stored.released_at ?? stored.proposed_at);
  return {
    ...lesson,
    checks: {
      ...stored.checks,
      evaluation: evaluationSeenBy(store.viewer, stored, stored.checks.evaluation),
    },
    sources,
    evidence: [...new Set(sources.map((source) => source.session_id))],
    proven: stored.proven && doubtsAbout(stored).length === 0,
    next_step: nextStep(stored, policy),
    age_days: Math.max(0, Math.floor((now().getTime() - since) / DAY)),
    uses,
    success_rate: uses === 0 ? null : successes / uses,
  };
}

/** A version as this caller may read it. Only a maintainer reads what an unreleased one advises. */
export function presentToReader(context: Context, stored: StoredLesson): Lesson {
  const lesson = presentLesson(context, stored);
  if (context.actor.role === "maintainer" || isReleased(lesson)) return lesson;
  const { steps, body, strategy, root_cause, trigger, ...rest } = lesson;
  const outline = withoutHarm(context, withoutSourceQuotes(rest));
  if (lesson.checks.security.verdict !== "failed") return outline;
  const { symptom, preconditions, ...bare } = outline;
  const checks = { ...lesson.checks, security: withoutQuotes(lesson.checks.security) };
  return { ...bare, title: "(withheld by the security check)", evidence: [], sources: [], checks };
}

/** Only a maintainer reads advice that may do harm. */
export function withoutHarm({ actor }: Context, lesson: Lesson): Lesson {
  if (actor.role === "maintainer" || !flagOf(lesson, "harm")) return lesson;
  const { steps, body, trigger, ...rest } = withoutSourceQuotes(lesson);
  const flags = lesson.flags.map(({ code, message }) => ({ code, message }));
  return { ...rest, flags, title: titleForAgents(lesson) };
}

/** A derived title names the fix, so it is withheld while the fix may do harm. */
export function titleForAgents(lesson: Pick<Lesson, "title" | "flags">): string {
  return flagOf(lesson, "harm") ? "(withheld until a maintainer has read it)" : lesson.title;
}

/** Quotes are raw tool output, which the gate has not reviewed. */
export function withoutSourceQuotes(lesson: Lesson): Lesson {
  return { ...lesson, sources: lesson.sources.map(({ quote, ...source }) => source) };
}

function withoutQuotes({ verdict, findings }: Check): Check {
  return { verdict, findings: findings.map(({ code, message }) => ({ code, message })) };
}
