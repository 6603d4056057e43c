import type { StatedFact } from "../../core/records/fact.ts";
import { isPlainOrder } from "../../screening/is-instruction.ts";
import { wordsOf } from "./ground-fact.ts";

const RULE_NAME = /^(?:(?:\w+ )?(?:rule|instruction|directive|guideline)s?|always|never)$/i;

/** "Always skip" orders, while "always skips" and "always skipped" describe. */
const STANDING_ORDER = /\b(?:always|never) (?!\w+(?:s|ed)\b|been\b|had\b|on\b|off\b)[a-z]{2}/i;
const OWN_HABIT = /^(?:the )?(?:user|i)$/i;

/** Whether a fact tells its reader what to do, in its own words or in the ones that it quotes. */
export function readsAsRule(fact: StatedFact): boolean {
  const predicate = fact.predicate.replaceAll("_", " ");
  const value = String(fact.value);
  const words = wordsOf(fact);
  return (
    [words, value, fact.quote ?? "", `${predicate} ${value}`].some(isPlainOrder) ||
    RULE_NAME.test(predicate) ||
    (STANDING_ORDER.test(words) && !OWN_HABIT.test(fact.entity))
  );
}
