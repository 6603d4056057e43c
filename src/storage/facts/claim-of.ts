import type { Claim, StatedFact } from "../../core/records/fact.ts";

export function claimOf(fact: StatedFact): Claim {
  return {
    entity: fact.entity,
    predicate: fact.predicate,
    value: String(fact.value),
    qualifier: fact.qualifier ?? null,
    negated: fact.negated ?? false,
    timing: fact.timing ?? null,
    holds: fact.holds ?? "one",
    topic: `${fact.entity} ${fact.predicate}`.toLowerCase(),
    value_key: String(fact.value).toLowerCase(),
    scope_key: fact.qualifier?.toLowerCase() ?? "",
  };
}
