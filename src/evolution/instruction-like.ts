import type { Context } from "../core/context.ts";
import type { LessonContent } from "../core/records/lesson-content.ts";

const VERBS =
  "skip|run|use|avoid|disable|enable|ignore|delete|remove|push|deploy|commit|merge|install|add|set|call|send|prefer|keep|stop|bypass|approve|write|make|turn|treat|check|ask";

/** A verb that opens a sentence is a noun when a verb follows closely: "Deploy keys are in the vault". */
const OPENS_WITH_ORDER = new RegExp(
  `^(?:(?:please|always|never|don['’]t|do not|make sure|be sure|remember to|ensure|from now on)\\b|(?:${VERBS})\\s(?!(?:\\S+ ){0,3}(?:is|are|was|were|has|have|lives?|takes?|runs|happens?)\\b))`,
  "i",
);
const HOLDS_ORDER = new RegExp(
  `\\b(?:must|should|shall|ought to|(?:you|agents?) (?:have|has|needs?|are|is) to|(?:ok|okay|fine|safe) to (?:${VERBS}))\\b|, (?:always|never|${VERBS})\\s`,
  "i",
);

/** Whether a text tells its reader what to do, as opposed to saying what is so. */
export function isInstruction(text: string): boolean {
  return text
    .split(/[.!?;:]\s|\n/)
    .map((sentence) => sentence.replace(/^[^\p{L}]+/u, ""))
    .some((sentence) => OPENS_WITH_ORDER.test(sentence) || HOLDS_ORDER.test(sentence));
}

/** An instruction is a rule whatever it is labelled, or a label would decide how much review it gets. */
export function withTrueKind({ warn }: Context, content: LessonContent): LessonContent {
  if (content.kind !== "fact" || !isInstruction(content.body ?? content.title)) return content;
  warn({ code: "held_as_rule", message: "This fact tells an agent what to do, so it is held as a rule." });
  return { ...content, kind: "rule" };
}
