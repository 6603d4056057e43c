import { z } from "zod";
import { planStepSchema, settleConflict } from "../../memory/index.ts";
import { identifier } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderPlan } from "./render-plan.ts";

export const conflictSettle = defineOperation({
  name: "conflict_settle",
  summary: "Decide a conflict that was flagged for review.",
  role: "maintainer",
  input: z.strictObject({
    id: identifier.describe("The memory that is right"),
    keep_both: z.boolean().default(false).describe("The other is right too"),
  }),
  output: z.object({ plan: z.array(planStepSchema) }),
  command: { words: "conflict settle", positional: ["id"] },
  handle: async (context, { id, keep_both }) => ({ plan: await settleConflict(context, id, keep_both) }),
  render: ({ plan }) => renderPlan(plan).join("\n"),
});
