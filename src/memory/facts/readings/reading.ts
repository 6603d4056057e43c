import type { StatedFact } from "../../../core/records/fact.ts";
import type { Vocabulary } from "../../../core/settings.ts";
import type { Clause, Thing } from "../../../text/index.ts";

/** A clause whose subject is known. */
export interface Statement extends Clause {
  thing: Thing;
  speaker: string | undefined;
  vocabulary: Vocabulary | undefined;
  /** What it says the value was before, as in "switched from npm". */
  former?: string | undefined;
}

/** A fact as one rule reads it. Whatever it leaves unset is taken from the statement. */
export type Reading = StatedFact & { value: string };

/** Reads one shape of statement. Undefined passes it on to the next rule; an empty list ends the search. */
export type Rule = (statement: Statement) => Reading[] | undefined;

const UNRESOLVED =
  /^(?:to|so|very|too|really|more|some|any|all|such|being|having|not|no)\b|\b(?:it|its|this|that|these|those|them|him|her|his|their|you|your|me|us|i|we|they|he|she|there|what|how|when|why|one|ones|something|anything|everything|nothing|or|is|are|was|were)\b/;

/** Whether a phrase is short and means the same out of its context. */
export function standsAlone(phrase: string, longest = 5): boolean {
  return (
    phrase !== "" && phrase.split(" ").length <= longest && !UNRESOLVED.test(phrase) && !/\bI\b/.test(phrase)
  );
}

/** Parts "30 s for uploads" into the value and the words that limit it. */
export function splitLimit(phrase: string): { value: string; limit: string | undefined } {
  const match = /^(.+?) (?:for|in|on|as|during|when|with|at) (.+)$/.exec(phrase);
  return { value: match?.[1] ?? phrase, limit: match?.[2] };
}

export function withoutArticle(phrase: string): string {
  return phrase.replace(/^(?:the|an?|our|my|its) /i, "");
}
