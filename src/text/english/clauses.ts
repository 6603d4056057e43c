import { anyOf } from "../lexicon/word-list.ts";

/** "And" joins clauses unless a name or a number follows it, as in "Kim and Lee". A comma needs a subject after it. */
const JOINT =
  /; | [-–—] |—|,? (?:and|but|while|so) (?=\p{Ll}|I\b)|, (?=I\b|(?:we|my|our|it|who|which|where)\b)/u;

/** A sentence's clauses, verbatim and without the words that join them. */
export function clausesOf(sentence: string): string[] {
  return sentence.split(JOINT).flatMap((clause) => clause.trim() || []);
}

const QUESTION = new RegExp(
  `[?？]|^${anyOf("what which who where when why how is are was were does did can could should would will has")}\\b|^(?:do|have) (?:we|you|i|they)\\b`,
  "i",
);

/** Words that put a whole sentence in doubt, or in someone else's mouth. */
const UNREAL = new RegExp(
  `\\b${anyOf(`if unless whether suppose supposing imagine assume assuming pretend hypothetically wish maybe
    perhaps probably possibly apparently supposedly allegedly reportedly said says say claims claimed told tells
    heard wrote according_to rumou?r think thinks thought believe believes guess doubt wonder wondering seems?
    looks_like not_sure unsure unclear for_example for_instance e\\.g dreamt dreamed kidding joking make_sure
    ensure verify confirm_that check_that ideally in_theory not_true false_that`)}\\b`,
  "i",
);

const QUOTATION = /["“](?:[^"”\s]+ ){2,}[^"”\s]+["”]|(?:^|\s)['‘](?:[^'’\s]+ ){2,}[^'’\s]+['’]/;

/** Words that make their own clause a plan, a wish or an exception. Capitalised, "May" and "Will" are names. */
const UNSETTLED = new RegExp(
  `['’](?:ll|d)\\b|\\b${anyOf(`will won't would wouldn't could couldn't should shouldn't might may shall gonna
    going_to about_to plans?_to planning wants? wanted wanna hopes? hoping intends? considering considered
    propose[ds]? suggest(?:s|ed)? recommend(?:s|ed)? expect(?:s|ed)? needs?_to ha(?:ve|s)_to trying tried try
    [Ll]et's [Ll]et_me [Pp]lease tomorrow soon someday eventually next_(?:week|month|year|quarter|sprint)
    [Ss]ometimes occasionally often rarely almost [Oo]nce_(?:we|the|I) supposed`)}\\b`,
);

/** Whether the speaker vouches for a sentence: it is no question, supposition, guess or quotation. */
export function isAsserted(sentence: string): boolean {
  return !QUESTION.test(sentence) && !UNREAL.test(sentence) && !QUOTATION.test(sentence);
}

/** Whether a clause says how things are, and not how they will, should or sometimes can be. */
export function isSettled(clause: string): boolean {
  return !UNSETTLED.test(clause);
}

const POINTS_ELSEWHERE =
  /\b(?:it|its|this|that|these|those|them|him|her|his|their|you|your|me|us|i|they|he|she|there|here|what|which|how|when|why|ones?|something|anything|everything|nothing|or)\b/i;

/** Whether a phrase means the same out of its context. */
export function standsAlone(phrase: string): boolean {
  return !POINTS_ELSEWHERE.test(phrase);
}
