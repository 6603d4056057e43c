import { DAY, HOUR } from "../../core/clock.ts";
import type { ConflictAction, ConflictKind, Fact, Standing } from "../../core/records/fact.ts";
import { compareValues, type ValueRelation } from "./compare-values.ts";
import { describeValue } from "./describe-fact.ts";
import { denies, exclude, isPromotion, PREFERENCE } from "./exclude.ts";

export interface Verdict {
  kind: ConflictKind;
  action: ConflictAction;
  stands: Standing;
  reason: string;
}

export function isRepeat(older: Fact, newer: Fact): boolean {
  return (
    older.value_key === newer.value_key &&
    older.scope_key === newer.scope_key &&
    denies(older) === denies(newer)
  );
}

/** The conflict between two facts on one topic, if they have one. `trusted` names sources, best first. */
export function judgePair(older: Fact, newer: Fact, trusted: readonly string[] = []): Verdict | undefined {
  const relation = compareValues(older, newer);
  const [was, is] = [describeValue(older), describeValue(newer)];
  if (newer.timing === "reported") {
    const disputed =
      older.scope_key === newer.scope_key && gap(older, newer) < DAY && exclude(older, newer, relation);
    return disputed ? review("source_conflict", `One source says ${was}, and another ${is}.`) : undefined;
  }
  const refined = relation === "finer" || relation === "coarser";
  if (older.scope_key !== newer.scope_key) {
    if (!exclude(older, newer, relation)) return undefined;
    return {
      kind: "scope_difference",
      action: "KEEP_BOTH",
      stands: "both",
      reason: `${was} and ${is} hold in different places.`,
    };
  }
  if (refined && !denies(older) && !denies(newer) && !isPromotion(newer))
    return precision(older, newer, relation);
  if (!exclude(older, newer, relation)) return undefined;

  if (newer.stated_by === "model" && older.stated_by === "person") {
    return review("source_conflict", `An agent says ${is}, where a person said ${was}.`);
  }
  // An agent names its own source, so no source of its is trusted over a person.
  const vouched = older.stated_by === newer.stated_by ? trusted : [];
  if (areRivalSources(older, newer)) return betweenSources(older, newer, vouched);
  if (areSimultaneous(older, newer))
    return review("logical_contradiction", `One source says both ${was} and ${is} at one time.`);
  const kind = PREFERENCE.test(newer.topic) ? "preference_change" : "temporal_update";
  return {
    kind,
    action: "UPDATE",
    stands: "newer",
    reason: `${is} (${dayOf(newer)}) replaces ${was} (${dayOf(older)}).`,
  };
}

function precision(older: Fact, newer: Fact, relation: ValueRelation): Verdict | undefined {
  if (older.source_id === newer.source_id) return undefined;
  const [fine, coarse] = relation === "finer" ? [newer, older] : [older, newer];
  const common = {
    kind: "precision_difference",
    reason: `${describeValue(fine)} is more precise than ${describeValue(coarse)}.`,
  } as const;
  if (relation === "coarser") return { ...common, action: "NOOP", stands: "both" };
  const outranked = newer.stated_by === "model" && older.stated_by === "person";
  return outranked
    ? { ...common, action: "KEEP_BOTH", stands: "both" }
    : { ...common, action: "UPDATE", stands: "newer" };
}

function tellOfChange(older: Fact, newer: Fact): boolean {
  return newer.timing !== null || older.timing === "past" || older.timing === "ended";
}

function areRivalSources(older: Fact, newer: Fact): boolean {
  const distinct = older.witness !== null && newer.witness !== null && older.witness !== newer.witness;
  const lookBack = older.timing === "past" && newer.timing === "past";
  return distinct && gap(older, newer) < DAY && (lookBack || !tellOfChange(older, newer));
}

/**
 * An outright denial within the hour is a contradiction. Another value is one only at the very same stated
 * time, because a value that is given again without a date is nearly always a correction.
 */
function areSimultaneous(older: Fact, newer: Fact): boolean {
  if (tellOfChange(older, newer)) return false;
  if (older.source_id === newer.source_id) return true;
  if (older.negated !== newer.negated) return gap(older, newer) < HOUR;
  return gap(older, newer) === 0 && !older.observation_date_assumed && !newer.observation_date_assumed;
}

function betweenSources(older: Fact, newer: Fact, trusted: readonly string[]): Verdict {
  const rank = ({ witness }: Fact): number => {
    const place = trusted.findIndex((name) => name.toLowerCase() === witness?.toLowerCase());
    return place < 0 ? trusted.length : place;
  };
  const dispute = `${older.witness} says ${describeValue(older)}, and ${newer.witness} says ${describeValue(newer)}.`;
  if (rank(older) === rank(newer)) return review("source_conflict", dispute);
  const [stands, winner] =
    rank(newer) < rank(older) ? (["newer", newer] as const) : (["older", older] as const);
  return {
    kind: "source_conflict",
    action: "UPDATE",
    stands,
    reason: `${dispute} ${winner.witness} is more trusted.`,
  };
}

function review(kind: ConflictKind, reason: string): Verdict {
  return { kind, action: "KEEP_BOTH", stands: "undecided", reason: `${reason} Flagged for review.` };
}

function gap(older: Fact, newer: Fact): number {
  return Math.abs(Date.parse(newer.observation_date) - Date.parse(older.observation_date));
}

function dayOf({ observation_date }: Fact): string {
  return observation_date.slice(0, 10);
}
