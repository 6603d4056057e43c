import type { Fact } from "../../core/records/fact.ts";
import type { Memory } from "../../core/records/memory.ts";
import { clausesOf, distinctTermsOf, splitSentences } from "../../text/index.ts";
import { isPleasantry } from "../extraction/evidence-in.ts";

export type Staleness = Pick<Memory, "outdated" | "outdated_parts">;

/**
 * How much of a message has been replaced, given the facts that it states. After a move, "I live in Austin. I'm
 * allergic to peanuts." has one outdated part. A clause in which no replaced fact is found still holds.
 */
export function stalenessOf(
  text: string,
  facts: readonly Fact[],
  isReplaced: (fact: Fact) => boolean,
): Staleness {
  const replaced = facts.filter(isReplaced);
  // A rule and a model may both have read one statement, and it is enough that one reading was replaced.
  const standing = facts.filter((fact) => !replaced.some((other) => other.value_key === fact.value_key));
  const clauses = splitSentences(text)
    .flatMap((sentence) => clausesAround(sentence, facts))
    .filter((clause) => !isPleasantry(clause));
  if (clauses.length === 1 && standing.length === 0) return { outdated: replaced.length > 0 };

  const parts = clauses.flatMap((clause) => {
    const stale = replaced.filter((fact) => isStatedIn(clause, fact));
    if (!standing.some((fact) => isStatedIn(clause, fact))) return stale.length > 0 ? [clause] : [];
    // The clause says more, as in "Vivo en Madrid y tengo dos gatos", so only the value is outdated.
    return [...new Set(stale.map(({ value }) => value))].filter((value) => clause.includes(value));
  });
  if (parts.length === 0) return { outdated: false };
  const isWhole = clauses.every((clause) => parts.includes(clause));
  return isWhole ? { outdated: true } : { outdated: false, outdated_parts: parts };
}

/** A sentence's clauses, or all of it where a value runs across them, as "long and blonde" does. */
export function clausesAround(sentence: string, facts: readonly Fact[]): string[] {
  const clauses = clausesOf(sentence);
  const isCut = (fact: Fact): boolean =>
    isStatedIn(sentence, fact) && !clauses.some((clause) => isStatedIn(clause, fact));
  return facts.some(isCut) ? [sentence.trim()] : clauses;
}

/** Whether a text has all the words of a fact's value. */
export function isStatedIn(text: string, { value }: Pick<Fact, "value">): boolean {
  const [wanted, terms] = [distinctTermsOf(value), distinctTermsOf(text)];
  return wanted.length > 0 && wanted.every((term) => terms.includes(term));
}

/** A memory's text with an ellipsis in place of each outdated part. */
export function currentText({ text, outdated_parts = [] }: Pick<Memory, "text" | "outdated_parts">): string {
  return outdated_parts.reduce((rest, part) => rest.replace(part, "…"), text);
}
