import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Model } from "../../core/ports/model.ts";
import type { Extractor } from "../../core/records/fact.ts";
import { extractorVersion } from "../../memory/index.ts";

/** Every extractor, locked against other processes until the transaction ends. */
export async function lockedExtractors({ store }: Context): Promise<Extractor[]> {
  await store.lock("extractors");
  return store.extractions.extractors();
}

export function newCandidate(context: Context, model: Model): Extractor {
  return {
    version: extractorVersion(model),
    model: model.name,
    status: "candidate",
    evaluation: null,
    canary_share: null,
    replaces: null,
    created_at: context.now().toISOString(),
  };
}

/** The one way in which an extractor changes, so that every step is in the audit log. */
export async function recordStep(
  { store, now }: Context,
  step: string,
  extractor: Extractor,
  details: Record<string, unknown> = {},
): Promise<Extractor> {
  await store.extractions.saveExtractor(extractor);
  await store.audit.append({
    at: now().toISOString(),
    action: `extractor_${step}`,
    subject_id: extractor.version,
    payload: { model: extractor.model, status: extractor.status, ...details },
  });
  return extractor;
}

export function extractorIn(extractors: readonly Extractor[], version: string): Extractor {
  const extractor = extractors.find((known) => known.version === version);
  if (extractor) return extractor;
  const versions = extractors.map((known) => known.version).join(", ");
  throw new HardwonError(
    "not_found",
    `There is no extractor ${version}.`,
    versions ? `The versions are: ${versions}.` : "No model has extracted anything in this store yet.",
  );
}

export function extractorNextStep({ version, status, evaluation }: Extractor): string {
  if (status === "active") return "Nothing: it takes every write.";
  if (status === "canary")
    return `Once it has taken some writes, run \`hardwon extractor promote ${version}\`.`;
  if (status === "candidate" && evaluation?.verdict === "passed") {
    return `Run \`hardwon extractor approve ${version}\`.`;
  }
  if (status === "candidate" && !evaluation) return "Run `hardwon extractor evaluate`.";
  return "Configure another model, or run `hardwon extractor evaluate` to put this one forward again.";
}
