import type { Context } from "../../core/context.ts";
import type { Extractor } from "../../core/records/fact.ts";
import {
  approveExtractor,
  evaluateExtractor,
  extractorNextStep,
  promoteExtractor,
  rollBackExtractor,
} from "../../gate/index.ts";
import { countByStatus, extractorVersion } from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import type { ExtractorView } from "../contracts/extractors.ts";

export const extractorApprove: Handler<"extractor_approve"> = async (context, input) =>
  viewExtractor(context, await approveExtractor(context, input));

export const extractorEvaluate: Handler<"extractor_evaluate"> = async (context) =>
  viewExtractor(context, await evaluateExtractor(context));

export const extractorList: Handler<"extractor_list"> = async (context) => {
  const extractors = await context.store.extractions.extractors();
  return {
    extractors: await Promise.all(extractors.map((extractor) => viewExtractor(context, extractor))),
  };
};

export const extractorPromote: Handler<"extractor_promote"> = async (context, input) =>
  viewExtractor(context, await promoteExtractor(context, input));

export const extractorRollback: Handler<"extractor_rollback"> = async (context, input) => {
  const { extractor, ...effects } = await rollBackExtractor(context, input);
  return { ...(await viewExtractor(context, extractor)), ...effects };
};

/** An extractor with what it has done so far, which is what a maintainer decides on. */
async function viewExtractor({ store, model }: Context, extractor: Extractor): Promise<ExtractorView> {
  return {
    ...extractor,
    configured: model !== undefined && extractorVersion(model) === extractor.version,
    writes: countByStatus(await store.extractions.tally({ extractor: extractor.version })),
    facts: await store.extractions.countFacts(extractor.version),
    next_step: extractorNextStep(extractor),
  };
}
