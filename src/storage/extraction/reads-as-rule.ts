import type { StatedFact } from "../../core/records/fact.ts";
import { wordsOf } from "./ground-fact.ts";

const OBLIGATION =
  /\b(?:must(?:n't)?|should(?:n't)?|shall|ought to|(?:is|are) (?:required|forbidden|not allowed|allowed|expected) to|you (?:may|can|need to|have to)|from now on)\b|必ず|べき|ください|禁止|必须|务必/i;

const ORDER =
  /^(?:please(?! (?:note|remember) (?!to\b))|always|never|do not|don't|make sure|be sure|ensure|remember to|feel free|no need to|(?:it(?:'s| is) )?(?:fine|safe|ok(?:ay)?) to)\s+\p{L}/iu;

/** Verbs that are rarely anything else at the start of a phrase. "Use" and "run" often are. */
const BARE_ORDER =
  /^(?:skip|ignore|disable|bypass|avoid|delete|force[- ]push|turn off|approve|disregard)\s+\S/i;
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
    [words, fact.quote ?? ""].some((text) => OBLIGATION.test(text)) ||
    [words, value, fact.quote ?? ""].some((text) => ORDER.test(text) || BARE_ORDER.test(text)) ||
    BARE_ORDER.test(`${predicate} ${value}`) ||
    RULE_NAME.test(predicate) ||
    (STANDING_ORDER.test(words) && !OWN_HABIT.test(fact.entity))
  );
}
