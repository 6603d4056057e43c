import type { Awaited } from "../../core/records/summary.ts";
import { isPasted, requestIn } from "../excerpts/read-words.ts";
import * as cues from "./cues.ts";
import { wasInVain } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { clip, gistOf, type Sentence, sentencesIn } from "./sentences.ts";
import { topicOfItem } from "./settles.ts";
import { coverage, topicOf } from "./topic.ts";
import type { MessageTurn } from "./turns.ts";

/** Wording that is about the way of working or the talk itself, and leaves nothing to be done. */
const NO_TASK =
  /^(?:get (?:started|going|back)|make sense|move on|call me|put simply|check out|(?:go|carry) on)\b/i;

const LONGEST_QUOTE = 200;
/** With fewer terms, a message only steers: "continue", "yes, do that". */
const FEWEST_GOAL_TERMS = 2;

export function readUserMessage(ledger: Ledger, turn: MessageTurn): void {
  const sentences = sentencesIn(turn.text);
  const raised: string[] = [];
  // The steps of a pasted plan or review are not so many requests.
  for (const [index, sentence] of isPasted(turn.text) ? [] : sentences.entries()) {
    noteOutcomes(ledger, turn, sentence);
    const { quote } = sentence;
    if (isQuestion(sentence)) ledger.raise(turn.memory, quote, { need: "answer", subject: quote });
    else raised.push(...readStatement(ledger, turn, sentence, sentences[index - 1]));
  }
  if (turn.is_task) raised.push(...readTask(ledger, turn, sentences[0], raised.length > 0));
  else if (!ledger.has("goal") && setsOut(turn, sentences, raised.length > 0)) noteGoal(ledger, turn);
  const [id] = raised;
  if (id) Object.assign(ledger.bookmark, { worked: false, focus: { id, edited: false } });
}

/** Notes a message as the goal, in the words that a recap would quote. */
export function noteGoal(ledger: Ledger, { memory, text }: MessageTurn): void {
  const [line = ""] = text.trim().split("\n", 1);
  ledger.note("goal", memory, clip(line, LONGEST_QUOTE), { text: requestIn(text) });
}

/** Whether a message says what is wanted: it asks, wishes, reports a fault or brings a plan. */
function setsOut({ text }: MessageTurn, sentences: readonly Sentence[], hasAsked: boolean): boolean {
  const signs = [cues.QUESTION, cues.GOAL, cues.FAILURE];
  const wants =
    hasAsked || isPasted(text) || sentences.some(({ gist }) => signs.some((cue) => cue.test(gist)));
  return wants && (hasAsked || topicOf(text).length >= FEWEST_GOAL_TERMS);
}

/** Returns the ids of the items that it asks for. */
function readStatement(
  ledger: Ledger,
  { memory }: MessageTurn,
  sentence: Sentence,
  before?: Sentence,
): string[] {
  const { quote, gist, heading = "" } = sentence;
  const isConstraint = cues.CONSTRAINT.test(gist) || cues.LIST_OF_CONSTRAINTS.test(heading);
  const isChoice = cues.CHOICE.test(gist) && !isConstraint;
  const isPreference = cues.PREFERENCE.test(gist) || (isChoice && /\bplease\b/i.test(quote));
  const isDecision = cues.isDecision(gist) || (isChoice && !isPreference);
  if (isPreference) ledger.note("preferences", memory, quote);
  if (isConstraint && !cues.WITHDRAWAL.test(gist)) ledger.note("constraints", memory, quote);
  if (isDecision) ledger.note("decisions", memory, quote);

  // "Please fix it" asks for what the sentence before it describes.
  const requests = (isPreference || isDecision ? [] : requestsIn(sentence)).map((part) =>
    isVague(part) ? before?.quote : part,
  );
  const asked = requests.filter((request) => request !== undefined);
  const certain = memory.origin === "person" && cues.PUT_OFF.test(gist) && !isConstraint;
  return asked.map((request) => ledger.raise(memory, request, { ...awaited(request), certain }));
}

/** A run's task is a goal and a request however it is worded, as when it only describes a fault. */
function readTask(
  ledger: Ledger,
  turn: MessageTurn,
  first: Sentence | undefined,
  hasAsked: boolean,
): string[] {
  const { memory, outcome, text } = turn;
  if (topicOf(text).length > 0) noteGoal(ledger, turn);
  if (!first) return [];
  const { quote } = first;
  if (wasInVain(turn))
    ledger.note("failures", memory, quote, { text: `Outcome ${outcome.replace("_", " ")}: ${quote}` });
  return hasAsked || isQuestion(first) || isPasted(text) ? [] : [ledger.raise(memory, quote, awaited(quote))];
}

function isQuestion({ gist }: Sentence): boolean {
  return cues.QUESTION.test(gist) && !cues.REQUEST.test(gist) && !cues.POLITE_REQUEST.test(gist);
}

function isVague(request: string): boolean {
  return topicOf(request).length === 0;
}

function requestsIn(sentence: Sentence): string[] {
  const { quote, gist } = sentence;
  if (NO_TASK.test(gist) || cues.WITHDRAWAL.test(gist)) return [];
  const isAsked = cues.REQUEST.test(gist) || cues.POLITE_REQUEST.test(gist) || isLeftToDo(sentence);
  if (isAsked) return quote.split(cues.NEXT_REQUEST).filter((part, index) => index === 0 || !isVague(part));
  if (/^(?:make sure|ensure)\b/i.test(gist) && cues.CHECKS_PASS.test(gist)) return [quote];
  // The request may follow its reason or its time: "Before you finish, update the changelog".
  const tail = /(?:, |: | [-—] | so | (?=please ))(.+)/.exec(quote)?.[1];
  return tail && cues.REQUEST.test(gistOf(tail)) && !cues.CONSTRAINT.test(gist) ? [quote] : [];
}

/** An agent answers, decides and reports. It sets no constraint, and its word closes no task. */
export function readAgentMessage(ledger: Ledger, turn: MessageTurn): void {
  const { memory } = turn;
  ledger.close(memory, ledger.openWith("need answer"));
  for (const sentence of sentencesIn(turn.text)) {
    const { quote, gist, heading = "" } = sentence;
    if (cues.isDecision(gist)) ledger.note("decisions", memory, quote);
    noteOutcomes(ledger, turn, sentence);
    if (cues.LIST_OF_OPEN.test(heading) && !isKnown(ledger, quote))
      ledger.raise(memory, quote, awaited(quote));
  }
}

function isKnown(ledger: Ledger, quote: string): boolean {
  const topic = topicOf(quote);
  return ledger.openAbout(topic).some((item) => {
    const other = topicOfItem(item);
    return Math.max(coverage(topic, other), coverage(other, topic)) > 0.6;
  });
}

const LEAST_FINDING = 4;
const ASKS_FOR_CHECK =
  /\b(?:re-?run|run|fix|get|make)\b.{0,60}\b(?:tests?|suite|specs?|build|CI|lint(?:er)?|type ?check)\b/i;
const ASKS_FOR_BUILD =
  /\b(?:(?:re)?build|compile|lint) (?:it|this|everything|the (?:app|project|code|site|package))(?: again| please)?\W*$/i;

/** What an item worded like this is waiting for. */
export function awaited(subject: string): Awaited {
  const gist = gistOf(subject);
  const verb = cues.REQUEST.exec(gist)?.[1] ?? cues.ANY_VERB.exec(gist)?.[0] ?? "";
  if (ASKS_FOR_CHECK.test(gist) || ASKS_FOR_BUILD.test(gist) || cues.CHECKS_PASS.test(gist))
    return { need: "check", subject };
  if (cues.ANSWERED_VERB.test(verb) && !cues.LEFT_TO_DO.test(gist)) return { need: "answer", subject };
  return { need: cues.ACTING_VERB.test(verb) ? "action" : "change", subject };
}

function isLeftToDo({ gist, heading = "" }: Sentence): boolean {
  if (cues.LIST_OF_OPEN.test(heading)) return true;
  return cues.LEFT_TO_DO.test(gist) && !cues.NOTHING_LEFT.test(gist) && !gist.endsWith(":");
}

/** Notes a failure or an artefact that either side tells of. */
function noteOutcomes(ledger: Ledger, { memory, voice }: MessageTurn, { quote, gist }: Sentence): void {
  const isPlanned = cues.INTENT.test(gist) || cues.REQUEST.test(gist) || gist.endsWith("?");
  if (isPlanned) return;
  // In the midst of work, an agent's "some tests are failing" only repeats the step before it.
  const isRemark = voice === "agent" && ledger.bookmark.worked && topicOf(gist).length < LEAST_FINDING;
  if (cues.FAILURE.test(gist) && !cues.NOT_A_FAILURE.test(gist) && !isRemark)
    ledger.note("failures", memory, quote);
  else if (cues.REFERENCE.test(gist)) ledger.note("artefacts", memory, quote);
  else if (cues.MADE.test(gist) && !(voice === "agent" && ledger.bookmark.worked)) {
    if (quote.search(cues.ARTEFACT) >= 0) ledger.note("artefacts", memory, quote);
  }
}
