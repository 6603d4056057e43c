import { z } from "zod";
import { inTransaction } from "../../core/context.ts";
import { linkConflicts, planStepSchema, recordedConflicts, stepsFor } from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderPlan } from "./render-plan.ts";

export const conflictApply = defineOperation({
  name: "conflict_apply",
  summary:
    "Apply the plan that conflict_list shows. What needs a decision stays flagged, and nothing is deleted.",
  role: "agent",
  input: z.strictObject(ownerFields),
  output: z.object({ plan: z.array(planStepSchema).describe("The steps that had not been applied before") }),
  command: { words: "conflict apply" },
  storeWide: () => true,

  async handle(context, owner) {
    const { filter } = await locate(context, owner, "read");
    return inTransaction(context, async (inner) => {
      await inner.store.lock("facts");
      const fresh = (await recordedConflicts(inner, filter)).conflicts.filter(({ linked }) => !linked);
      await linkConflicts(inner, fresh);
      return { plan: stepsFor(fresh) };
    });
  },

  render: ({ plan }) =>
    plan.length === 0 ? "Nothing to apply." : [...renderPlan(plan), "Applied."].join("\n"),
});
