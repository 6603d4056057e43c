import type { Context } from "../../core/context.ts";
import type { Delivery, Guidance } from "../../core/records/delivery.ts";
import type { Offer } from "../../core/records/exposure.ts";
import type { Owner } from "../../core/records/owner.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { recordProblem } from "./record-problem.ts";

export type Delivered = Omit<Guidance, "text"> & Pick<Delivery, "receipt" | "at">;

/**
 * Records what reached a session. Recording it again changes nothing. A lesson in a general briefing is not yet
 * an exposure: most sessions never come near it, and would use up its canary. It becomes one when they do.
 */
export function recordDelivery(
  outer: Context,
  owner: Owner & { session_id: string },
  delivered: Delivered,
): Promise<void> {
  return atGate(outer, async (context) => {
    const { store } = context;
    const { receipt, at, occasion, items, omitted, query, blocked, environment } = delivered;
    const { session_id, project_id, user_id } = owner;
    const known = [
      ...(await store.deliveries.list({ receipt })),
      ...(await store.exposures.problems({ receipt })),
    ];
    if (known.length > 0) return;

    const offers = await currentOffers(context, delivered.offers, project_id);
    if (items.length + offers.length > 0) {
      await store.deliveries.add({ receipt, session_id, project_id, occasion, at, items, omitted, offers });
    }
    const use = { session_id, at, outcome: null };
    await store.precedents.addUses([
      ...items.flatMap(({ kind, id }) =>
        kind === "precedent" ? { ...use, precedent_id: id, arm: "shown" as const } : [],
      ),
      ...(delivered.held_out ?? []).map((id) => ({ ...use, precedent_id: id, arm: "held_out" as const })),
    ]);
    if (!posesProblem(occasion)) return;
    const kind = occasion === "caution" || occasion === "denial" ? "call" : "query";
    await recordProblem(context, {
      receipt,
      kind,
      query,
      session_id,
      project_id,
      user_id,
      environment,
      at,
      offers,
      blocked,
    });
  });
}

/** Whether what was given has an outcome of its own, to be reported by its receipt. */
export function posesProblem(occasion: Delivery["occasion"]): boolean {
  return occasion !== "briefing" && occasion !== "edit" && occasion !== "repeat";
}

/** A hook reports after the fact. By then a lesson may have been erased, or released anew with fresh counters. */
async function currentOffers(
  { store }: Context,
  offers: readonly Offer[],
  project_id: string | null,
): Promise<Offer[]> {
  const current: Offer[] = [];
  for (const offer of offers) {
    const lesson = await store.lessons.get(offer.lesson_id, offer.version);
    if (lesson?.release_id === offer.release_id && [project_id, null].includes(lesson.project_id))
      current.push(offer);
  }
  return current;
}
