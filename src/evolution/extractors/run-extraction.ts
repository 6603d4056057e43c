import { type Context, inTransaction } from "../../core/context.ts";
import type { Warning } from "../../core/errors.ts";
import type { Extraction, ExtractionStatus } from "../../core/ports/extraction-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { ModelError, type ModelFailure } from "../../core/ports/model.ts";
import { requireModel } from "../../storage/ask-model.ts";
import { claimExtraction } from "../../storage/extraction/claim-extraction.ts";
import { evidenceIn } from "../../storage/extraction/evidence-in.ts";
import { extractFacts } from "../../storage/extraction/extract-facts.ts";
import { extractorVersion } from "../../storage/extraction/extraction-prompt.ts";
import { recordScreened } from "../../storage/extraction/record-screened.ts";
import type { ScreenedFact } from "../../storage/extraction/screen-fact.ts";
import { withoutRepeats } from "../../storage/extraction/without-repeats.ts";
import { objectionTo } from "./admit-extractor.ts";

/** After so many failures a write is tried again only when someone insists. */
const MOST_ATTEMPTS = 3;

export interface ExtractionOutcome {
  status: ExtractionStatus;
  /** The new visible facts. */
  facts: StoredMemory[];
  /** Set when a model was asked in vain, or could not be asked for the cap. */
  failure?: ModelFailure;
}

/**
 * Runs the queued extraction `id` with at most one model call, if the gate lets the configured model take it.
 * A model's failure is recorded and warned of, never thrown. Undefined means that nothing is queued under `id`.
 */
export async function runExtraction(
  context: Context,
  id: string,
  { force = false } = {},
): Promise<ExtractionOutcome | undefined> {
  const queued = await context.store.extractions.get(id);
  if (!queued || queued.status === "done") return queued && { status: "done", facts: [] };
  if (queued.attempts >= MOST_ATTEMPTS && !force) {
    context.warn({
      code: "extraction_given_up",
      message: `An extraction has failed ${MOST_ATTEMPTS} times, and is tried again only by \`hardwon extraction retry --force\`.`,
    });
    return { status: "failed", facts: [] };
  }

  const objection = await objectionTo(context, requireModel(context), { id, succeeded: false });
  if (objection) return keepQueued(context, id, objection);
  const extraction = await claimExtraction(context, id);
  if (!extraction) {
    context.warn({
      code: "extraction_under_way",
      message: "Another call is already extracting from this write.",
    });
    return { status: "pending", facts: [] };
  }

  const evidence = evidenceIn(await visibleSources(context, extraction));
  try {
    const screened = evidence.length === 0 ? [] : await extractFacts(context, evidence, extraction.attempts);
    return await inTransaction(context, (inner) => finish(inner, extraction, screened));
  } catch (error) {
    if (!(error instanceof ModelError)) throw error;
    return { ...(await recordFailure(context, extraction, error)), failure: error.failure };
  }
}

/** While the model was answering, its version may have been rolled back, or a source retracted or erased. */
async function finish(
  context: Context,
  extraction: Extraction,
  screened: ScreenedFact<StoredMemory>[],
): Promise<ExtractionOutcome> {
  const { id, attempts } = extraction;
  const model = requireModel(context);
  const objection = await objectionTo(context, model, { id, succeeded: true });
  if (objection) return keepQueued(context, id, objection);

  const extractor = extractorVersion(model);
  const remaining = new Set((await visibleSources(context, extraction)).map((source) => source.id));
  const standing = await withoutRepeats(
    context,
    screened.filter(({ source }) => remaining.has(source.id)),
  );
  const recorded = await recordScreened(context, standing, { origin: "model", extractor });
  const { extractions } = context.store;
  await extractions.tagFacts(
    extractor,
    recorded.map((fact) => fact.id),
  );
  await extractions.update(id, {
    status: "done",
    attempts: attempts + 1,
    extractor,
    reason: null,
    claimed_until: null,
  });
  return { status: "done", facts: recorded.filter(({ state }) => state === "visible") };
}

async function recordFailure(
  context: Context,
  { id, attempts }: Extraction,
  { failure, message, hint }: ModelError,
): Promise<ExtractionOutcome> {
  if (failure === "capped") {
    const queued = `The text is stored, and its extraction is queued. ${message} ${hint}`;
    return keepQueued(context, id, { code: "token_cap_reached", message: queued });
  }
  await context.store.extractions.update(id, {
    status: "failed",
    attempts: attempts + 1,
    extractor: extractorVersion(requireModel(context)),
    reason: failure,
    claimed_until: null,
  });
  context.warn({
    code: "extraction_failed",
    message: `The text is stored, but extraction failed, and \`hardwon extraction retry\` will try again. ${message} ${hint}`,
  });
  return { status: "failed", facts: [] };
}

async function keepQueued(context: Context, id: string, warning: Warning): Promise<ExtractionOutcome> {
  await context.store.extractions.update(id, {
    status: "pending",
    reason: warning.code,
    claimed_until: null,
  });
  context.warn(warning);
  return { status: "pending", facts: [] };
}

async function visibleSources({ store }: Context, { memory_ids }: Extraction): Promise<StoredMemory[]> {
  return (await store.memories.get(memory_ids)).filter(({ state }) => state === "visible");
}
