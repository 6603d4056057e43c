import type { StoredMemory } from "../../../core/ports/memory-records.ts";
import { ownProse } from "../../../memory/index.ts";
import { FOR_NOW, termsOf } from "../../../text/index.ts";
import { prohibits } from "./marks.ts";

/** A longer message, or one with headings, is a plan, a skill or a pasted document. Its rules are about its own task. */
const LONGEST_MESSAGE = 1200;
const MOST_LINES = 14;
const HEADING = /^#{1,4} /m;
/** Opens with a quotation, an aside or a terminal's prompt, leads to a list, or cites a line of a file. */
const NOT_AN_ORDER = /^["“'(⎿❯⏺]|:$|\.\w+:\d+/;
const QUESTION =
  /[?？][^\p{L}]*$|^(?:can|could|would|why|what|how|is|are|does|did) (?:we|you|i|it|is|are|does|do|the|this|there)\b/iu;
/** An order in the form of a question. */
const POLITE_ORDER = /^(?:can|could|would) you (?:please )?(?:always|never|stop|avoid|remember)\b/i;
const CLAUSE_END =
  /[,;，；、]|\s[-–—]\s|\s(?=instead of|rather than|(?:and|but) (?:never|not|don't|do not)\b)/i;
/** In most languages a word's first letters outlast its endings: "assume", "assumptions". */
const STEM = 5;
const LEAST_LIKENESS = 0.6;

/** Words that make an order of a sentence, or soften it, and don't say what it is about. */
const FILLER = new Set(
  termsOf(`ok okay yes yeah yep nice great good cool perfect thanks please pls sure let lets now like want think need
    use don't never always ever remember avoid instead rather stop keep forget make`),
);
/** The everyday steps of a task. However often they are asked for, they make no rule. */
const ROUTINE = new Set(
  termsOf(`next go ahead continue proceed try retry look take check review fix run test add update create open commit push
    pull request merge conflict rebase branch origin main pr change implement plan work still all everything comment
    address feedback latest new ci lint failing one first get see option`),
);

/** One sentence that a person typed. */
export interface Statement {
  message: StoredMemory & { session_id: string };
  text: string;
  subject: Subject;
  /** A question, or an order for the moment only, is never a rule by itself. */
  isPassing: boolean;
}

/** What a sentence is about. A stem that it rules out is marked, so "pnpm, never npm" is unlike "npm, never pnpm". */
export interface Subject {
  stems: ReadonlySet<string>;
  /** It names only the everyday steps of a task. */
  isRoutine: boolean;
}

/** A rule is for everyone in its project, so what one user said is left out. */
export function statementsIn(message: StoredMemory): Statement[] {
  const { origin, session_id, user_id, text } = message;
  const isPasted =
    text.length > LONGEST_MESSAGE || HEADING.test(text) || text.split("\n").length > MOST_LINES;
  if (origin !== "person" || session_id === null || user_id !== null || isPasted) return [];
  return ownProse(text)
    .filter((sentence) => text.includes(sentence) && !NOT_AN_ORDER.test(sentence))
    .map((sentence) => ({
      message: { ...message, session_id },
      text: sentence,
      subject: subjectOf(sentence),
      isPassing: (QUESTION.test(sentence) && !POLITE_ORDER.test(sentence)) || FOR_NOW.test(sentence),
    }));
}

export function subjectOf(sentence: string): Subject {
  const words = sentence.split(CLAUSE_END).flatMap((clause) => {
    const sign = prohibits(clause.trim()) || /^\s*(?:but |and )?not\b/i.test(clause) ? "-" : "";
    return termsOf(clause)
      .filter((term) => !FILLER.has(term) && /\p{L}/u.test(term))
      .map((term) => ({ stem: sign + stemOf(term), isRoutine: ROUTINE.has(term) }));
  });
  const telling = words.filter(({ isRoutine }) => !isRoutine);
  const isRoutine = telling.length === 0;
  return { stems: new Set((isRoutine ? words : telling).map(({ stem }) => stem)), isRoutine };
}

export function stemOf(term: string): string {
  return term.slice(0, STEM);
}

/** Whether two sentences are on one matter, in whatever order and with whatever small words. */
export function areAlike(one: Subject, other: Subject): boolean {
  const shared = sharedStems(one, other);
  const least = LEAST_LIKENESS * Math.sqrt(one.stems.size * other.stems.size);
  const ruledOut = shared.filter((stem) => stem.startsWith("-")).length;
  return ruledOut > 0 ? shared.length + ruledOut >= least : shared.length > 1 && shared.length >= least;
}

/** Whether a sentence adds nothing to a rule. "Tabs in YAML files" does add to "spaces in YAML files". */
export function restates(sentence: Subject, rule: Subject): boolean {
  const shared = sharedStems(sentence, rule).length;
  return shared > 0 && shared === sentence.stems.size;
}

function sharedStems(one: Subject, other: Subject): string[] {
  return [...one.stems].filter((stem) => other.stems.has(stem));
}
