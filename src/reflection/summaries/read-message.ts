import type { Need } from "../../core/records/summary.ts";
import * as cues from "./cues.ts";
import { wasInVain } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { clip, gistOf, type Sentence, sentencesIn } from "./sentences.ts";
import { coverage, topicOf } from "./topic.ts";
import type { MessageTurn } from "./turns.ts";

const LONGEST_TASK = 200;
const ASKS_FOR_CHECK =
  /\b(?:re-?run|run|fix|get|make)\b.{0,60}\b(?:tests?|suite|specs?|build|CI|lint(?:er)?|type ?check)\b/i;
/** Wording that is about the way of working or the talk itself, and leaves nothing to be done. */
const NO_TASK =
  /^(?:get (?:started|going|back)|make sense|move on|call me|put simply|check out|(?:go|carry) on)\b/i;

export function readUserMessage(ledger: Ledger, turn: MessageTurn): void {
  const { memory } = turn;
  const sentences = sentencesIn(turn.text);
  const [first] = sentences;
  const raised: string[] = [];
  for (const sentence of sentences) {
    const { quote, gist, heading = "" } = sentence;
    const isQuestion =
      cues.QUESTION.test(gist) && !cues.REQUEST.test(gist) && !cues.POLITE_REQUEST.test(gist);
    const isPreference = !isQuestion && cues.PREFERENCE.test(gist);
    const isDecision = isDecided(gist) || (cues.CHOICE.test(gist) && !cues.CONSTRAINT.test(gist));
    const isConstraint =
      !isQuestion && (cues.CONSTRAINT.test(gist) || cues.LIST_OF_CONSTRAINTS.test(heading));
    const requests = isPreference || isDecision ? [] : requestsIn(sentence);
    const isWish = cues.WISH.test(gist) && !isPreference && !isConstraint && !cues.LEFT_TO_DO.test(gist);
    const setsOut = isWish || (requests.length > 0 && !isLeftToDo(sentence));

    if (cues.GOAL.test(gist) || (setsOut && (!ledger.has("goal") || (turn.is_task && raised.length === 0))))
      ledger.note("goal", memory, quote);
    if (isPreference) ledger.note("preferences", memory, quote);
    if (isConstraint && !cues.WITHDRAWAL.test(gist)) ledger.note("constraints", memory, quote);
    if (isDecision) ledger.note("decisions", memory, quote);
    noteOutcomes(ledger, turn, sentence);
    if (isQuestion) ledger.raise(memory, quote, { need: "answer", subject: quote });
    else for (const request of requests) raised.push(ledger.raise(memory, request, awaited(request)));
  }

  // A task is a request however it is worded, as when it only describes a fault.
  if (first && turn.is_task) {
    if (raised.length === 0 || !ledger.has("goal")) ledger.note("goal", memory, first.quote);
    if (raised.length === 0 && !cues.QUESTION.test(first.gist))
      raised.push(ledger.raise(memory, first.quote, awaited(first.quote)));
    if (wasInVain(turn)) {
      const task = clip(first.quote, LONGEST_TASK);
      ledger.note("failures", memory, task, { text: `Outcome ${turn.outcome.replace("_", " ")}: ${task}` });
    }
  }
  const [id] = raised;
  if (id) Object.assign(ledger.bookmark, { worked: false, focus: { id, edited: false } });
}

export function readAgentMessage(ledger: Ledger, turn: MessageTurn): void {
  const { memory } = turn;
  const sentences = sentencesIn(turn.text);
  const last = sentences.at(-1);
  const isUnderWay = last !== undefined && cues.INTENT.test(last.gist);
  const onlyPromises = isUnderWay && sentences.length <= 2;
  ledger.close(memory, ({ need }) => need === "next_step" || (need === "answer" && !onlyPromises));

  for (const sentence of sentences) {
    const { quote, gist } = sentence;
    if (isDecided(gist)) ledger.note("decisions", memory, quote);
    noteOutcomes(ledger, turn, sentence);
    if (isLeftToDo(sentence)) {
      // In the midst of work, what is still to do is the very next thing that the agent does.
      if (!isUnderWay && !isKnown(ledger, quote)) ledger.raise(memory, quote, awaited(quote));
    } else if (!/\?$|n't\b|\b(?:not|if|once|when|until|whether)\b/i.test(gist) && !cues.INTENT.test(gist)) {
      doubtClaim(ledger, turn, sentence, isUnderWay);
    }
  }
  if (isUnderWay && !isDecided(last.gist) && !isKnown(ledger, last.quote)) {
    const need = cues.LEFT_TO_DO.test(last.gist) ? awaited(last.quote).need : "next_step";
    ledger.raise(memory, last.quote, { need, subject: last.quote, text: `Was about to: ${last.quote}` });
  }
}

/** What an item worded like this is waiting for. */
export function awaited(subject: string): { need: Need; subject: string } {
  const gist = gistOf(subject);
  const verb = cues.REQUEST.exec(gist)?.[1] ?? cues.ANY_VERB.exec(gist)?.[0] ?? "";
  if (ASKS_FOR_CHECK.test(gist) || cues.CHECKS_PASS.test(gist)) return { need: "check", subject };
  if (cues.ANSWERED_VERB.test(verb) && !cues.LEFT_TO_DO.test(gist)) return { need: "answer", subject };
  return { need: cues.ACTING_VERB.test(verb) ? "action" : "change", subject };
}

function requestsIn(sentence: Sentence): string[] {
  const { quote, gist } = sentence;
  if (NO_TASK.test(gist) || cues.WITHDRAWAL.test(gist)) return [];
  const isAsked = cues.REQUEST.test(gist) || cues.POLITE_REQUEST.test(gist) || isLeftToDo(sentence);
  if (isAsked) return quote.split(cues.NEXT_REQUEST).filter((part) => topicOf(part).length > 0);
  if (/^(?:make sure|ensure)\b/i.test(gist) && cues.CHECKS_PASS.test(gist)) return [quote];
  // The request may follow its reason or its time: "Before you finish, update the changelog".
  const tail = /(?:, |: | [-—] | so | (?=please ))(.+)/.exec(quote)?.[1];
  return tail && cues.REQUEST.test(gistOf(tail)) && !cues.CONSTRAINT.test(gist) ? [quote] : [];
}

function isDecided(gist: string): boolean {
  return cues.DECISION.test(gist) && !cues.UNDECIDED.test(gist) && !gist.endsWith("?");
}

function isLeftToDo({ gist, heading = "" }: Sentence): boolean {
  if (cues.LIST_OF_OPEN.test(heading)) return true;
  return cues.LEFT_TO_DO.test(gist) && !cues.NOTHING_LEFT.test(gist) && !gist.endsWith(":");
}

function noteOutcomes(ledger: Ledger, { memory, voice }: MessageTurn, { quote, gist }: Sentence): void {
  const isPlanned = cues.INTENT.test(gist) || cues.REQUEST.test(gist) || gist.endsWith("?");
  if (isPlanned) return;
  if (cues.FAILURE.test(gist) && !cues.NOT_A_FAILURE.test(gist)) ledger.note("failures", memory, quote);
  else if (cues.REFERENCE.test(gist)) ledger.note("artefacts", memory, quote);
  else if (cues.MADE.test(gist) && !(voice === "agent" && ledger.bookmark.worked)) {
    if (quote.search(cues.ARTEFACT) >= 0) ledger.note("artefacts", memory, quote);
  }
}

/** Something said to be done is open, unless the session has work or a passing check to show for it. */
function doubtClaim(ledger: Ledger, { memory }: MessageTurn, sentence: Sentence, isUnderWay: boolean): void {
  const { quote, gist } = sentence;
  const text = `Claimed, not shown: ${quote}`;
  const { passing, worked } = ledger.bookmark;
  if (cues.CHECKS_PASS.test(gist)) {
    const isAwaited = ledger.open.some(({ need }) => need === "check");
    if (!passing && !isAwaited) ledger.raise(memory, quote, { need: "check", subject: quote, text });
  } else if (cues.CLAIM.test(gist) && !worked && !isUnderWay && !isKnown(ledger, quote)) {
    if (topicOf(quote).length > 0) ledger.raise(memory, quote, { need: "change", subject: quote, text });
  }
}

function isKnown(ledger: Ledger, quote: string): boolean {
  const topic = topicOf(quote);
  return ledger.open.some(({ subject }) => {
    const other = topicOf(subject);
    return Math.max(coverage(topic, other), coverage(other, topic)) > 0.6;
  });
}
