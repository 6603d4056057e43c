import { z } from "zod";
import { reportOutcome } from "../../gate/index.ts";
import {
  isVerified,
  outcomeOf,
  renderStanding,
  reportedOutcome,
  standingAfter,
  standingSchema,
} from "../advice/reported-outcome.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const jobReport = defineOperation({
  name: "job_report",
  summary:
    "Give a job's verdict to the lessons that a session saw, but for those that it was seen to ignore.",
  role: "agent",
  input: z.strictObject({
    session_id: identifier,
    outcome: reportedOutcome,
    note: wording.max(2000).optional(),
    project: projectFields.project.describe("Not needed: the session says"),
  }),
  output: z.object({
    verified: z.boolean().describe("Only a maintainer's verdict can promote a lesson"),
    lessons: z.array(
      standingSchema.extend({ title: z.string(), use: z.enum(["shown", "ignored", "held_out"]) }),
    ),
  }),

  async handle(context, { session_id, outcome, note }) {
    const verified = isVerified(context);
    const exposures = await context.store.exposures.list({ session_id });
    if (exposures.length === 0) return { verified, lessons: [] };

    const followed = exposures
      .filter((exposure) => exposure.outcome === null || exposure.followed)
      .map(({ lesson_id }) => lesson_id);
    const credits = await reportOutcome(context, {
      session_id,
      outcome: outcomeOf(outcome),
      verified,
      followed,
      note,
    });
    const lessons = credits.map((credit) => {
      const seen = followed.includes(credit.lesson.id) ? ("shown" as const) : ("ignored" as const);
      const use = credit.arm === "shown" ? seen : ("held_out" as const);
      return { ...standingAfter(context, credit), title: credit.lesson.title, use };
    });
    return { verified, lessons };
  },

  render: ({ lessons }) => lessons.map(renderStanding).join("\n") || "Noted. No lesson was involved.",
});
