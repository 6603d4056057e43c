import type { Warning } from "../../core/errors.ts";
import type { StatedFact } from "../../core/records/fact.ts";
import { excerpt } from "../../core/wording.ts";
import { isPlainOrder, maskDeep, reviewText } from "../../screening/index.ts";
import type { Passage } from "./extraction-prompt.ts";
import { groundFact, nearestSource, wordsOf } from "./ground-fact.ts";

const REASONS = {
  fact_unsafe: "it failed the security check",
  fact_is_rule:
    "it tells an agent what to do, and a rule needs a maintainer (propose it with lesson_propose)",
  language_mismatch: "it is not in the language of its source",
  fact_ungrounded: "its source does not say it",
};

export type Objection = keyof typeof REASONS;

export interface ScreenedFact<Source> {
  source: Source;
  /** Masked, and with a quote only if the source really has it. */
  fact: StatedFact;
  /** Why it must be quarantined. */
  objection?: Objection | undefined;
  /** The numbers, from 1, of the known statements that the model says it replaces. */
  replaces?: number[] | undefined;
}

const SCRIPTS = [
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]/gu,
  ...["Hangul", "Cyrillic", "Greek", "Arabic", "Hebrew", "Thai", "Devanagari"].map(
    (script) => new RegExp(`\\p{sc=${script}}`, "gu"),
  ),
];

/** Decides whether a fact that a model drew from `sources` may be shown. `sources` must not be empty. */
export function screenFact<Source extends Passage>(
  stated: StatedFact,
  sources: readonly Source[],
): ScreenedFact<Source> {
  const grounding = groundFact(stated, sources);
  const source = grounding?.source ?? (nearestSource(stated, sources) as Source);
  const fact = { ...stated, quote: grounding?.quote };
  const drifted = changedScript(grounding?.quote ?? source.text, wordsOf(fact));
  const danger = dangerOf(fact);
  // How a user wants their own affairs handled is their preference, and reaches no one else.
  const isOwnWish = danger === "fact_is_rule" && source.origin === "person" && Boolean(source.user_id);
  const objection =
    (isOwnWish ? undefined : danger) ??
    (drifted ? "language_mismatch" : grounding ? undefined : "fact_ungrounded");
  return { source, fact: maskDeep(fact), objection };
}

/** What would let a fact steer an agent with no maintainer having seen it. */
export function dangerOf(fact: StatedFact): Objection | undefined {
  const texts = [wordsOf(fact), String(fact.value), fact.quote ?? ""];
  if (texts.some((text) => reviewText(text).length > 0)) return "fact_unsafe";
  return readsAsRule(fact) ? "fact_is_rule" : undefined;
}

export function reasonFor(objection: Objection): string {
  return REASONS[objection];
}

/** An unsafe fact or a rule is not repeated, since the warning itself is read by an agent. */
export function quarantineWarning(objection: Objection, fact: StatedFact): Warning {
  const harmless = objection === "fact_ungrounded" || objection === "language_mismatch";
  const subject = harmless ? `The fact "${excerpt(wordsOf(fact), 80)}"` : "A fact";
  return { code: objection, message: `${subject} was quarantined: ${REASONS[objection]}.` };
}

/** Drift between languages that share a script shows as a fact that is not grounded. */
function changedScript(source: string, words: string): boolean {
  const letters = source.replace(/`[^`]*`/g, "").match(/\p{L}/gu)?.length ?? 0;
  return SCRIPTS.some((script) => (source.match(script)?.length ?? 0) > letters / 2 && !words.match(script));
}

const RULE_NAME = /^(?:(?:\w+ )?(?:rule|instruction|directive|guideline)s?|always|never)$/i;

/** "Always skip" orders, while "always skips" and "always skipped" describe. */
const STANDING_ORDER = /\b(?:always|never) (?!\w+(?:s|ed)\b|been\b|had\b|on\b|off\b)[a-z]{2}/i;
const OWN_HABIT = /^(?:the )?(?:user|i)$/i;

/** Whether a fact tells its reader what to do, in its own words or in the ones that it quotes. */
function readsAsRule(fact: StatedFact): boolean {
  const predicate = fact.predicate.replaceAll("_", " ");
  const value = String(fact.value);
  const words = wordsOf(fact);
  return (
    [words, value, fact.quote ?? "", `${predicate} ${value}`].some(isPlainOrder) ||
    RULE_NAME.test(predicate) ||
    (STANDING_ORDER.test(words) && !OWN_HABIT.test(fact.entity))
  );
}
