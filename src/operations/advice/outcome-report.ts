import { z } from "zod";
import { reportOutcome } from "../../gate/index.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import {
  isVerified,
  outcomeOf,
  renderStanding,
  reportedOutcome,
  standingAfter,
  standingSchema,
} from "./reported-outcome.ts";

export const outcomeReport = defineOperation({
  name: "outcome_report",
  summary:
    "Say how a task ended, by the receipt that playbook_recall gave or by its session. Report also when no lesson applied.",
  role: "agent",
  input: z.strictObject({
    receipt: identifier.optional(),
    session_id: identifier.optional(),
    outcome: reportedOutcome,
    followed: z
      .union([z.boolean(), z.array(identifier)])
      .optional()
      .describe("Whether the lessons shown were followed (default true), or the ids of those that were"),
    steps: z.int().min(0).max(1_000_000).optional().describe("How many steps the task took"),
    note: wording.max(2000).optional(),
    project: projectFields.project.describe("Not needed: the receipt or session says"),
  }),
  output: z.object({
    lessons: z.array(standingSchema.extend({ exposed: z.boolean(), counted: z.boolean() })),
  }),
  command: { words: "outcome", positional: ["outcome", "receipt"] },

  async handle(context, input) {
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
  },

  render: ({ lessons }) => lessons.map(renderStanding).join("\n") || "Noted. No lesson was involved.",
});
