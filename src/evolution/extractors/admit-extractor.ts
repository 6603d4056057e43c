import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Warning } from "../../core/errors.ts";
import type { Model } from "../../core/ports/model.ts";
import type { Extractor } from "../../core/records/extractor.ts";
import { lockedExtractors, newCandidate, nextStep, recordStep } from "./extractor-register.ts";

/**
 * Why `model` may not extract from this write, if it may not. One that the store has not met becomes a
 * candidate, unless no extractor has been released yet: then the first to succeed is the baseline, so that
 * a mistyped name never takes that place.
 */
export function objectionTo(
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
    message: `The text and its rule facts are stored, but the model's extraction is queued: ${version} (${model}) ${standing}. ${nextStep(extractor)}`,
  };
}
