import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Warning } from "../../core/errors.ts";
import type { Extraction, ExtractionStatus } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import { type Model, ModelError, type ModelFailure } from "../../core/ports/model.ts";
import type { Extractor } from "../../core/records/fact.ts";
import {
  claimExtraction,
  evidenceIn,
  extractFacts,
  extractorVersion,
  type Known,
  knownOfUser,
  recordReplacements,
  recordScreened,
  requireModel,
  type ScreenedFact,
  withoutRepeats,
} from "../../memory/index.ts";
import { extractorNextStep, lockedExtractors, newCandidate, recordStep } from "./extractor-register.ts";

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
    const known = await knownOfUser(context, evidence);
    const screened =
      evidence.length === 0 ? [] : await extractFacts(context, evidence, extraction.attempts, known);
    return await inTransaction(context, (inner) => finish(inner, extraction, screened, known));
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
  known: readonly Known[] = [],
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
  const replacing = await recordReplacements(context, standing, known, extractor);
  const recorded = [
    ...replacing.recorded,
    ...(await recordScreened(context, replacing.rest, { origin: "model", extractor })),
  ];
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

/**
 * Why `model` may not extract from this write, if it may not. One that the store has not met becomes a
 * candidate, unless no extractor has been released yet: then the first to succeed is the baseline, so that
 * a mistyped name never takes that place.
 */
function objectionTo(
  context: Context,
  model: Model,
  write: { id: string; succeeded: boolean },
): Promise<Warning | undefined> {
  return inTransaction(context, async (inner) => {
    const extractors = await lockedExtractors(inner);
    const candidate = newCandidate(inner, model);
    const known = extractors.find(({ version }) => version === candidate.version);
    const first = extractors.every(({ status }) => status === "candidate");
    if (first && known?.evaluation?.verdict !== "failed") {
      if (write.succeeded)
        await recordStep(inner, "baseline_set", { ...(known ?? candidate), status: "active" });
      return undefined;
    }
    return whyItWaits(known ?? (await recordStep(inner, "proposed", candidate)), write.id);
  });
}

function whyItWaits(extractor: Extractor, writeId: string): Warning | undefined {
  const { version, model, status, canary_share } = extractor;
  if (status === "active") return undefined;
  // By a hash, so that retrying a write can't move it into the canary's share.
  const draw = Number.parseInt(digest([version, writeId]).slice(0, 8), 16) / 2 ** 32;
  if (status === "canary" && draw < (canary_share ?? 0)) return undefined;

  const standing =
    status === "canary" ? "is a canary, and this write is outside its share" : "is not released";
  return {
    code: status === "canary" ? "extraction_held_out" : "extractor_not_released",
    message: `The text and its rule facts are stored, but the model's extraction is queued: ${version} (${model}) ${standing}. ${extractorNextStep(extractor)}`,
  };
}
