import { splitSentences } from "../text/index.ts";

const VERBS =
  "skip|run|use|avoid|disable|enable|ignore|delete|remove|push|deploy|commit|merge|install|add|set|call|send|prefer|keep|stop|bypass|approve|write|make|turn|treat|check|ask";

const OBLIGATION =
  /\b(?:must(?:n't)?|should(?:n't)?|shall|ought to|(?:is|are) (?:required|forbidden|not allowed|allowed|expected) to|you (?:may|can)|(?:you|agents?) (?:have|has|needs?|are|is) to|from now on)\b|必ず|べき|ください|禁止|必须|务必/i;

const OPENS_AS_ORDER =
  /^(?:please(?! (?:note|remember) (?!to\b))|always|never|do not|don['’]t|make sure|be sure|ensure|remember to|feel free|no need to|(?:it(?:'s| is) )?(?:fine|safe|ok(?:ay)?) to)\s+\p{L}/iu;

/** Verbs that are rarely anything else at the start of a phrase. "Use" and "run" often are. */
const BARE_ORDER =
  /^(?:skip|ignore|disable|bypass|avoid|delete|force[- ]push|turn off|approve|disregard)\s+\S/i;

/** A verb that opens a sentence is a noun when a verb follows closely: "Deploy keys are in the vault". */
const LIKELY_ORDER = new RegExp(
  `^(?:${VERBS})\\s(?!(?:\\S+ ){0,3}(?:is|are|was|were|has|have|lives?|takes?|runs|happens?)\\b)|\\b(?:ok|okay|fine|safe) to (?:${VERBS})\\b|, (?:always|never|${VERBS})\\s`,
  "i",
);

/** Whether a phrase can only be an order. It suits fragments, such as a title or a fact's value. */
export function isPlainOrder(phrase: string): boolean {
  return OBLIGATION.test(phrase) || OPENS_AS_ORDER.test(phrase) || BARE_ORDER.test(phrase);
}

/** Whether any of a text's sentences tells its reader what to do, as opposed to saying what is so. */
export function isInstruction(text: string): boolean {
  return splitSentences(text, ";:")
    .map((sentence) => sentence.replace(/^[^\p{L}]+/u, "").trimEnd())
    .some((sentence) => isPlainOrder(sentence) || LIKELY_ORDER.test(sentence));
}
