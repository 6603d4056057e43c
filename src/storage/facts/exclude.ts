import type { Fact } from "../../core/records/fact.ts";
import type { ValueRelation } from "./compare-values.ts";
import { SUBSTITUTES } from "./lexicon/categories.ts";

/** Matches the topics that are a matter of taste. */
export const PREFERENCE = /^[^:]*\b(?:preferred|prefer|like)\b|: fan /;

/** Whether the two can't both describe the present. */
export function exclude(older: Fact, newer: Fact, relation: ValueRelation): boolean {
  if (newer.timing === "past") {
    return (
      older.timing === "past" &&
      older.source_id !== newer.source_id &&
      relation === "different" &&
      /^\W?\d/.test(newer.value_key) &&
      newer.holds === "one"
    );
  }
  if (denies(newer)) return !denies(older) && (relation === "same" || relation === "coarser");
  if (older.negated) return older.timing !== "past" && (relation === "same" || relation === "finer");
  if (relation === "same") return denies(older);
  if (relation !== "different" && !isPromotion(newer)) return false;
  if (older.source_id === newer.source_id && !areComparable(older, newer)) return false;
  if (newer.holds === "one") return true;
  const [first = "", second = ""] = [older.value_key, newer.value_key].map((key) => key.split(" ")[0]);
  if (newer.holds === "many") return false;
  if (first === second && /\d$/.test(older.value_key) && /\d$/.test(newer.value_key)) return true;
  if (older.scope_key !== newer.scope_key) return older.scope_key !== "" && newer.scope_key !== "";
  // "Single quotes" and "double quotes" are options of one kind.
  const [noun, otherNoun] = [older, newer].map(({ value_key }) => value_key.split(" ").at(-1));
  if (noun === otherNoun && PREFERENCE.test(newer.topic)) return true;
  return newer.timing === "changed" || SUBSTITUTES.some((set) => set.has(first) && set.has(second));
}

/** Two readings of one text often word one value in two ways, so there only plain differences count. */
function areComparable(older: Fact, newer: Fact): boolean {
  return (
    older.scope_key !== newer.scope_key ||
    older.timing !== newer.timing ||
    [older, newer].every((fact) => /^\d+$|^(?:en|dis)abled$|^public$|^private$/.test(fact.value_key))
  );
}

export function denies({ negated, timing }: Fact): boolean {
  return negated || timing === "ended";
}

/** "Senior engineer" has more words than "engineer", but it is a new job and no sharper word for the old. */
export function isPromotion({ topic, timing }: Fact): boolean {
  return timing === "changed" && topic.includes("occupation");
}
