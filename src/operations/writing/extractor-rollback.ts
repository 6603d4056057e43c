import { z } from "zod";
import { count } from "../../core/wording.ts";
import { rollBackExtractor } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { decisionFields, extractorViewSchema, viewExtractor } from "./extractor-view.ts";

export const extractorRollback = defineOperation({
  name: "extractor_rollback",
  summary: "Withdraw every fact of one extractor version, and queue its writes again. The texts stay.",
  role: "maintainer",
  input: z.strictObject(decisionFields),
  output: extractorViewSchema.extend({
    withdrawn: z.number().describe("Facts that are no longer recalled"),
    requeued: z.number().describe("Writes that wait for another extractor"),
    restored: z.string().nullable().describe("The version that is active again"),
  }),
  command: { words: "extractor rollback", positional: ["version"] },

  async handle(context, input) {
    const { extractor, ...effects } = await rollBackExtractor(context, input);
    return { ...(await viewExtractor(context, extractor)), ...effects };
  },

  render: ({ version, withdrawn, requeued, restored }) =>
    `Rolled back ${version}: ${count(withdrawn, "fact")} withdrawn, ${count(requeued, "write")} queued again.${restored ? ` ${restored} is active again.` : ""}`,
});
