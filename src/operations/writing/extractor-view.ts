import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { type Extractor, extractorSchema } from "../../core/records/extractor.ts";
import { count } from "../../core/wording.ts";
import { extractorNextStep } from "../../gate/index.ts";
import { countByStatus, extractorVersion } from "../../memory/index.ts";
import { identifier, wording } from "../fields.ts";

export const decisionFields = { version: identifier, reason: wording.optional() };

export const extractorViewSchema = extractorSchema.extend({
  configured: z.boolean().describe("It is the one that this connection would use"),
  writes: z.object({ done: z.number(), failed: z.number() }),
  facts: z.object({ visible: z.number(), quarantined: z.number(), retracted: z.number() }),
  next_step: z.string(),
});

type ExtractorView = z.infer<typeof extractorViewSchema>;

/** An extractor with what it has done so far, which is what a maintainer decides on. */
export async function viewExtractor({ store, model }: Context, extractor: Extractor): Promise<ExtractorView> {
  return {
    ...extractor,
    configured: model !== undefined && extractorVersion(model) === extractor.version,
    writes: countByStatus(await store.extractions.tally({ extractor: extractor.version })),
    facts: await store.extractions.countFacts(extractor.version),
    next_step: extractorNextStep(extractor),
  };
}

export function renderExtractor(view: ExtractorView): string {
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
