import { z } from "zod";
import { evaluationReportSchema } from "../../core/records/evaluation-case.ts";
import { count } from "../../core/wording.ts";
import { evaluate, givenCaseSchema } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { identifier } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { contentHash, referenceFields, referenceTo } from "./lesson-fields.ts";

export const lessonEvaluate = defineOperation({
  name: "lesson_evaluate",
  summary:
    "Judge a lesson on a frozen set of cases. The same lesson, dataset and judge give the same report.",
  role: "agent",
  input: z.strictObject({
    ...referenceFields,
    content_hash: contentHash,
    dataset: z
      .union([z.string().min(1), z.array(givenCaseSchema).min(1)])
      .optional()
      .describe("A JSONL file, a dataset's hash, or cases. Default: its recorded cases"),
    judge: identifier.optional().describe("replay (default), model, or a command's name in the settings"),
    cwd: z.string().min(1).optional().describe("The git repository to try a patch in"),
  }),
  output: evaluationReportSchema,
  command: { words: "evaluate", positional: ["id"] },
  handle: async (context, input) => evaluate(context, { ...input, ...(await referenceTo(context, input)) }),

  render({ verdict, covered, total, misfires, counter_cases, judge, dataset_hash, findings }) {
    const details = findings.map(({ message, quote }) => (quote ? `${message}\n  ${quote}` : message));
    return [
      `${verdict}: covers ${covered} of ${count(total, "source case")}, and fires on ${misfires} of ${count(counter_cases, "counter-case")}.`,
      `Judge ${judge}, dataset ${dataset_hash}`,
      ...(details.length > 0 ? [frame("the evaluation", details.join("\n"))] : []),
    ].join("\n");
  },
});
