import type { Claim } from "../../core/records/fact.ts";

type Described = Pick<Claim, "value" | "negated" | "qualifier" | "timing">;

/** "API port: 9090 (staging)". */
export function describeFact(claim: Described & Pick<Claim, "entity" | "predicate">): string {
  return `${claim.entity} ${claim.predicate}: ${describeValue(claim)}`;
}

export function describeValue({ value, negated, qualifier, timing }: Described): string {
  const denial = /^(?:not|no longer) /i.test(value) ? "" : timing === "changed" ? "no longer " : "not ";
  const prefix = negated ? denial : timing === "past" || timing === "ended" ? "formerly " : "";
  return `${prefix}${value}${qualifier ? ` (${qualifier})` : ""}`;
}
