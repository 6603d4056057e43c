import { z } from "zod";
import { planStepSchema, undoUpdate } from "../../memory/index.ts";
import { identifier } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderPlan } from "./render-plan.ts";

export const conflictUndo = defineOperation({
  name: "conflict_undo",
  summary: "Take back an update, so that the statement which it made outdated is current again.",
  role: "maintainer",
  input: z.strictObject({ id: identifier.describe("The memory on either side of the update") }),
  output: z.object({ plan: z.array(planStepSchema) }),
  command: { words: "conflict undo", positional: ["id"] },
  handle: async (context, { id }) => ({ plan: await undoUpdate(context, id) }),
  render: ({ plan }) => renderPlan(plan).join("\n"),
});
