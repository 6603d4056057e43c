import { z } from "zod";
import type { Context } from "../../core/context.ts";
import type { Outcome } from "../../core/records/exposure.ts";
import { LESSON_STATUSES, type LessonStatus } from "../../core/records/lesson.ts";
import { count, percent } from "../../core/wording.ts";
import type { Credit } from "../../gate/index.ts";

const MEANINGS = {
  succeeded: "succeeded",
  deviated: "deviated",
  failed: "deviated",
  rolled_back: "deviated",
  reverted: "deviated",
  outage: "outage",
  unknown: "outage",
} as const satisfies Record<string, Outcome>;

type Reported = keyof typeof MEANINGS;

export const reportedOutcome = z
  .enum(Object.keys(MEANINGS) as [Reported])
  .describe("outage: it failed for a reason that has nothing to do with the lesson");

export function outcomeOf(reported: Reported): Outcome {
  return MEANINGS[reported];
}

/** A maintainer is a person or a harness. An agent's report is its own word. */
export function isVerified({ actor }: Context): boolean {
  return actor.role === "maintainer";
}

export const standingSchema = z.object({
  id: z.string(),
  version: z.number(),
  status: z.enum(LESSON_STATUSES),
  uses: z.number(),
  success_rate: z.number().nullable(),
  should_demote: z.boolean(),
});

export type Standing = z.infer<typeof standingSchema>;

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

export function renderStanding(standing: {
  id: string;
  status: LessonStatus;
  uses: number;
  success_rate: number | null;
}): string {
  const { id, status, uses, success_rate } = standing;
  const rate = success_rate === null ? "" : `, of which ${percent(success_rate)} succeeded`;
  return `${id} is ${status}: ${count(uses, "use")}${rate}.`;
}
