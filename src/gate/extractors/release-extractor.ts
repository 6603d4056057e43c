import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Extractor } from "../../core/records/fact.ts";
import { countByStatus } from "../../memory/index.ts";
import { withdrawWorkOf } from "../lifecycle/withdraw-work.ts";
import { extractorIn, extractorNextStep, lockedExtractors, recordStep } from "./extractor-register.ts";

interface Decision {
  version: string;
  reason?: string | undefined;
}

/** Candidate to canary, once it has passed evaluation. */
export function approveExtractor(
  context: Context,
  { version, share, reason }: Decision & { share: number },
): Promise<Extractor> {
  return inTransaction(context, async (inner) => {
    const extractor = extractorIn(await lockedExtractors(inner), version);
    if (extractor.status !== "candidate")
      throw outOfOrder(extractor, `is ${extractor.status}, and not a candidate`);
    if (extractor.evaluation?.verdict !== "passed") throw outOfOrder(extractor, "has not passed evaluation");
    return recordStep(
      inner,
      "approved",
      { ...extractor, status: "canary", canary_share: share },
      { share, reason },
    );
  });
}

/** Canary to active, once it has done more writes than it has failed. The active one is superseded. */
export function promoteExtractor(
  context: Context,
  { version, force, reason }: Decision & { force: boolean },
): Promise<Extractor> {
  if (force && !reason)
    throw new HardwonError("invalid_input", "force needs a reason.", "Say why, for the audit log.");
  return inTransaction(context, async (inner) => {
    const extractors = await lockedExtractors(inner);
    const extractor = extractorIn(extractors, version);
    if (extractor.status !== "canary")
      throw outOfOrder(extractor, `is ${extractor.status}, and not a canary`);
    const { done, failed } = countByStatus(await inner.store.extractions.tally({ extractor: version }));
    if (done <= failed && !force) {
      throw new HardwonError(
        "conflict",
        `The canary ${version} has not shown that it works: ${done} of its writes are done and ${failed} failed.`,
        "Let it take more writes (`hardwon extraction retry` feeds it queued ones), or pass force with a reason.",
      );
    }
    const active = extractors.find(({ status }) => status === "active");
    if (active) await recordStep(inner, "superseded", { ...active, status: "superseded" }, { by: version });
    const promoted: Extractor = { ...extractor, status: "active", replaces: active?.version ?? null };
    return recordStep(inner, "promoted", promoted, { done, failed, force, reason });
  });
}

export interface Rollback {
  extractor: Extractor;
  withdrawn: number;
  requeued: number;
  restored: string | null;
}

/** Withdraws every fact of one version, queues its writes again, and brings back the version that it replaced. */
export function rollBackExtractor(context: Context, { version, reason }: Decision): Promise<Rollback> {
  return inTransaction(context, async (inner) => {
    const { store } = inner;
    const extractors = await lockedExtractors(inner);
    const extractor = extractorIn(extractors, version);
    if (extractor.status === "rolled_back") throw outOfOrder(extractor, "is already rolled back");

    const { facts: withdrawn } = await withdrawWorkOf(inner, version, reason);
    const requeued = await store.extractions.requeue(version, "extractor_rolled_back");

    const rolledBack: Extractor = { ...extractor, status: "rolled_back" };
    await recordStep(inner, "rolled_back", rolledBack, { withdrawn, requeued, reason });
    const previous = extractor.status === "active" ? predecessor(extractors, extractor) : undefined;
    if (previous) await recordStep(inner, "restored", { ...previous, status: "active" }, { after: version });
    return { extractor: rolledBack, withdrawn, requeued, restored: previous?.version ?? null };
  });
}

function predecessor(extractors: readonly Extractor[], { replaces }: Extractor): Extractor | undefined {
  return extractors.find(({ version, status }) => version === replaces && status === "superseded");
}

function outOfOrder(extractor: Extractor, problem: string): HardwonError {
  return new HardwonError(
    "conflict",
    `The extractor ${extractor.version} ${problem}.`,
    extractorNextStep(extractor),
  );
}
