import { z } from "zod";
import { extractorSchema } from "../../core/records/fact.ts";
import { count } from "../../core/wording.ts";
import { identifier, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const decisionFields = { version: identifier, reason: wording.optional() };

const extractorViewSchema = extractorSchema.extend({
  configured: z.boolean().describe("It is the one that this connection would use"),
  writes: z.object({ done: z.number(), failed: z.number() }),
  facts: z.object({ visible: z.number(), quarantined: z.number(), retracted: z.number() }),
  next_step: z.string(),
});

export type ExtractorView = z.infer<typeof extractorViewSchema>;

export const extractorApprove = defineOperation({
  name: "extractor_approve",
  summary: "Let an extractor that passed evaluation take a share of writes, as a canary.",
  role: "maintainer",
  input: z.strictObject({
    ...decisionFields,
    share: z.number().gt(0).max(1).default(0.5).describe("The share of writes that it takes"),
  }),
  output: extractorViewSchema,
  command: { words: "extractor approve", positional: ["version"] },
  render: renderExtractor,
});

export const extractorEvaluate = defineOperation({
  name: "extractor_evaluate",
  summary:
    "Run the configured model over a fixed set of texts, which it must pass before it can be approved.",
  role: "maintainer",
  input: z.strictObject({}),
  output: extractorViewSchema,
  command: { words: "extractor evaluate" },
  render: (view) => [renderExtractor(view), ...(view.evaluation?.findings ?? [])].join("\n  "),
});

export const extractorList = defineOperation({
  name: "extractor_list",
  summary:
    "List each model and prompt that has extracted facts or is waiting to, with its standing at the gate.",
  role: "reader",
  input: z.strictObject({}),
  output: z.object({ extractors: z.array(extractorViewSchema) }),
  command: { words: "extractor list" },

  render: ({ extractors }) =>
    extractors.map(renderExtractor).join("\n") || "No model has extracted anything yet.",
});

export const extractorPromote = defineOperation({
  name: "extractor_promote",
  summary: "Let a canary extractor take every write, in place of the active one.",
  role: "maintainer",
  input: z.strictObject({
    ...decisionFields,
    force: z.boolean().default(false).describe("Even if it has not shown that it works; needs a reason"),
  }),
  output: extractorViewSchema,
  command: { words: "extractor promote", positional: ["version"] },
  render: renderExtractor,
});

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

  render: ({ version, withdrawn, requeued, restored }) =>
    `Rolled back ${version}: ${count(withdrawn, "fact")} withdrawn, ${count(requeued, "write")} queued again.${restored ? ` ${restored} is active again.` : ""}`,
});

function renderExtractor(view: ExtractorView): string {
  const { version, model, status, configured, evaluation, writes, facts, next_step } = view;
  return [
    `${version}  ${model}  ${status}${configured ? "  (configured)" : ""}`,
    `  ${count(writes.done, "write")} done, ${writes.failed} failed; ${count(facts.visible, "fact")}, ${facts.quarantined} quarantined`,
    evaluation
      ? `  Evaluation ${evaluation.verdict}: ${evaluation.covered} of ${evaluation.total} facts, ${count(evaluation.misfires, "misfire")}`
      : "  Not evaluated",
    `  Next: ${next_step}`,
  ].join("\n");
}
