import type { Context } from "../../core/context.ts";
import type { Fact, PlanStep } from "../../core/records/fact.ts";
import type { Conflict } from "../facts/timeline.ts";

/** The id of a statement that is being weighed, and isn't in the store. */
export const UNSTORED = "";

/** One step for each conflict, but that two statements which differ in several respects take one step. */
export function stepsFor(conflicts: readonly Conflict[]): PlanStep[] {
  const steps = new Map<string, PlanStep>();
  for (const { older, newer, kind, action, reason, stands } of conflicts) {
    const key = JSON.stringify([older.source_id, newer.source_id, newer.entity, kind]);
    const memory_ids = idsOf([older, newer]);
    const step = steps.get(key);
    if (step && !isFacet(step.predicate, newer.predicate)) {
      steps.set(`${key} ${newer.topic}`, { ...step, predicate: newer.predicate, memory_ids, reason });
    } else if (step) {
      step.memory_ids = [...new Set([...step.memory_ids, ...memory_ids])];
      step.reason += ` ${reason}`;
    } else {
      const { entity, predicate } = newer;
      steps.set(key, {
        kind,
        action,
        entity,
        predicate,
        memory_ids,
        reason,
        needs_review: stands === "undecided",
      });
    }
  }
  return [...steps.values()];
}

/** Whether two predicates are sides of one matter, as the day and the hour of a meeting are. */
function isFacet(first: string | null, second: string): boolean {
  const facet = /(?:day|time|date|frequency|uses|version)$/;
  return first === second || (facet.test(first ?? "") && facet.test(second));
}

export function idsOf(facts: readonly Fact[]): string[] {
  return [...new Set(facts.flatMap((fact) => [fact.source_id, fact.memory_id]))].filter(
    (id) => id !== UNSTORED,
  );
}

/** Records conflicts as links, each with an audit event. It must be called inside a transaction. */
export async function linkConflicts(
  { store, now }: Context,
  conflicts: readonly Pick<Conflict, "older" | "newer" | "kind" | "stands">[],
  action = "conflict_resolved",
): Promise<void> {
  const at = now().toISOString();
  for (const { older, newer, kind, stands } of conflicts) {
    const link = { older_id: older.memory_id, newer_id: newer.memory_id, kind, stands };
    await store.facts.link([{ ...link, decided_at: at }]);
    await store.audit.append({ at, action, subject_id: newer.memory_id, payload: link });
  }
}
