import type { z } from "zod";
import { adviceOf, DEFAULT_LIMIT, matchCall, matchQuery } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import type { Outcome } from "../../core/records/exposure.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import {
  advise,
  type Credit,
  describeCase,
  nextStep,
  presentLesson,
  reportOutcome,
  withoutSourceQuotes,
} from "../../gate/index.ts";
import type { Handler } from "../catalogue.ts";
import { MEANINGS, type Reported, type standingSchema } from "../contracts/advice.ts";
import { locate } from "../locate.ts";

export type Standing = z.infer<typeof standingSchema>;

export const actionCheck: Handler<"action_check"> = async (
  context,
  { tool, input, confirm, ...whereabouts },
) => {
  // The request is recorded, and must be filed under a project that can later be erased.
  const { owner, environment } = await locate(context, whereabouts, "write");
  const call = { tool, input };
  const { offered, receipt } = await advise(context, {
    ...{ kind: "call", owner, environment, confirm, limit: DEFAULT_LIMIT },
    query: describeCase({ call }),
    score: (lesson: LessonContent) => Number(matchCall(lesson, call)),
  });
  const cautions = offered.map((lesson) => ({
    id: lesson.id,
    title: lesson.title,
    advice: adviceOf(lesson),
  }));
  return { cautions, ...(receipt && { receipt }) };
};

export const outcomeReport: Handler<"outcome_report"> = async (context, input) => {
  const credits = await reportOutcome(context, {
    ...input,
    outcome: outcomeOf(input.outcome),
    verified: isVerified(context),
  });
  return {
    lessons: credits.map((credit) => ({
      ...standingAfter(context, credit),
      exposed: credit.arm === "shown",
      counted: credit.counted,
    })),
  };
};

const MOST_BLOCKED = 10;

export const playbookRecall: Handler<"playbook_recall"> = async (
  context,
  { query, confirm, limit, ...whereabouts },
) => {
  // The request is recorded, and must be filed under a project that can later be erased.
  const { owner, environment } = await locate(context, whereabouts, "write");
  const score = (lesson: Parameters<typeof matchQuery>[0]): number => matchQuery(lesson, query);
  const advice = await advise(context, { kind: "query", query, score, owner, environment, confirm, limit });
  const blocked = advice.blocked.slice(0, Math.max(limit, MOST_BLOCKED));
  if (blocked.length < advice.blocked.length) {
    const message = `${advice.blocked.length - blocked.length} more lessons match less well and are blocked too.`;
    context.warn({ code: "blocked_omitted", message });
  }
  return {
    applicable: advice.offered.map((lesson) => withoutSourceQuotes(presentLesson(context, lesson))),
    blocked_by: blocked.flatMap(({ lesson: { id, title }, obstacles }) =>
      obstacles.map((each) => ({ id, title, ...each })),
    ),
    pending: advice.pending.map((lesson) => ({
      id: lesson.id,
      title: lesson.title,
      next_step: nextStep(lesson, context.policy),
    })),
    receipt: `${advice.receipt}`,
  };
};

export function outcomeOf(reported: Reported): Outcome {
  return MEANINGS[reported];
}

/** A maintainer is a person or a harness. An agent's report is its own word. */
export function isVerified({ actor }: Context): boolean {
  return actor.role === "maintainer";
}

/** How a lesson stands after a report, with a warning if the report did not count. */
export function standingAfter({ warn }: Context, { lesson, counted }: Credit): Standing {
  const { id, version, status, release_id, tally } = lesson;
  if (!counted) {
    const why =
      release_id === null
        ? "it has not been released"
        : "an agent's report counts once, for a lesson that playbook_recall or action_check showed it";
    warn({ code: "outcome_not_counted", message: `The outcome doesn't count for ${id}: ${why}.` });
  }
  const { successes, deviations } = tally.health;
  const uses = successes + deviations;
  return {
    id,
    version,
    status,
    uses,
    success_rate: uses === 0 ? null : successes / uses,
    should_demote: status === "demoted",
  };
}
