import type { Awaited } from "../../core/records/summary.ts";
import * as cues from "./cues.ts";
import { wasInVain } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { gistOf, type Sentence, sentencesIn } from "./sentences.ts";
import { topicOfItem } from "./settles.ts";
import { coverage, topicOf } from "./topic.ts";
import type { MessageTurn } from "./turns.ts";

/** Wording that is about the way of working or the talk itself, and leaves nothing to be done. */
const NO_TASK =
  /^(?:get (?:started|going|back)|make sense|move on|call me|put simply|check out|(?:go|carry) on)\b/i;

export function readUserMessage(ledger: Ledger, turn: MessageTurn): void {
  const sentences = sentencesIn(turn.text);
  const raised: string[] = [];
  for (const [index, sentence] of sentences.entries()) {
    noteOutcomes(ledger, turn, sentence);
    if (isQuestion(sentence))
      ledger.raise(turn.memory, sentence.quote, { need: "answer", subject: sentence.quote });
    else raised.push(...readStatement(ledger, turn, sentence, sentences[index - 1]));
  }
  if (turn.is_task && sentences[0]) raised.push(...readTask(ledger, turn, sentences[0], raised.length > 0));
  const [id] = raised;
  if (id) Object.assign(ledger.bookmark, { worked: false, focus: { id, edited: false } });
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
  const isDecision = isDecided(gist) || (isChoice && !isPreference);
  if (isPreference) ledger.note("preferences", memory, quote);
  if (isConstraint && !cues.WITHDRAWAL.test(gist)) ledger.note("constraints", memory, quote);
  if (isDecision) ledger.note("decisions", memory, quote);

  // "Please fix it" asks for what the sentence before it describes.
  const requests = (isPreference || isDecision ? [] : requestsIn(sentence)).map((part) =>
    isVague(part) ? before?.quote : part,
  );
  const asked = requests.filter((request) => request !== undefined);
  const setsOut = asked.length > 0 || (cues.WISH.test(gist) && !isPreference && !isConstraint);
  if (cues.GOAL.test(gist)) ledger.note("goal", memory, quote);
  else if (setsOut && !isLeftToDo(sentence) && !ledger.has("goal"))
    ledger.note("goal", memory, isVague(quote) ? (asked[0] ?? quote) : quote);
  return asked.map((request) => ledger.raise(memory, request, awaited(request)));
}

/** A run's task is a goal and a request however it is worded, as when it only describes a fault. */
function readTask(ledger: Ledger, turn: MessageTurn, first: Sentence, hasAsked: boolean): string[] {
  const { memory, outcome } = turn;
  const { quote } = first;
  const isNoted = ledger.notesOf("goal").at(-1)?.anchors[0]?.memory_id === memory.id;
  if (!isNoted) ledger.note("goal", memory, quote);
  if (wasInVain(turn))
    ledger.note("failures", memory, quote, { text: `Outcome ${outcome.replace("_", " ")}: ${quote}` });
  return hasAsked || isQuestion(first) ? [] : [ledger.raise(memory, quote, awaited(quote))];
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

/** An agent answers questions, decides, reports and announces. It sets no constraint, and its word closes no task. */
export function readAgentMessage(ledger: Ledger, turn: MessageTurn): void {
  const { memory } = turn;
  const sentences = sentencesIn(turn.text);
  const last = sentences.at(-1);
  const isUnderWay = last !== undefined && cues.INTENT.test(last.gist);
  const choosesItsWork = !ledger.bookmark.focus && !ledger.has("titles");
  const onlyPromises = isUnderWay && sentences.length <= 2;
  ledger.close(memory, ledger.openWith("need next_step"));
  if (!onlyPromises) ledger.close(memory, ledger.openWith("need answer"));

  for (const sentence of sentences) {
    const { quote, gist } = sentence;
    if (isDecided(gist)) ledger.note("decisions", memory, quote);
    if (choosesItsWork && cues.UNDERTAKING.test(gist)) ledger.note("goal", memory, quote);
    noteOutcomes(ledger, turn, sentence);
    if (isLeftToDo(sentence)) {
      // In the midst of work, what is still to do is the very next thing that the agent does.
      if (!isUnderWay && !isKnown(ledger, quote)) ledger.raise(memory, quote, awaited(quote));
    } else if (!/\?$|n't\b|\b(?:not|if|once|when|until|whether)\b/i.test(gist) && !cues.INTENT.test(gist)) {
      doubtClaim(ledger, turn, sentence, isUnderWay);
    }
  }
  if (isUnderWay && !isDecided(last.gist) && !isKnown(ledger, last.quote)) {
    const need = cues.POSTPONED.test(last.gist) ? awaited(last.quote).need : "next_step";
    ledger.raise(memory, last.quote, {
      need,
      subject: last.quote,
      text: `Was about to: ${last.quote.replace(/:$/, "")}`,
    });
  }
}

/** Something said to be done is open, unless the session has work or a passing check to show for it. */
function doubtClaim(ledger: Ledger, { memory }: MessageTurn, sentence: Sentence, isUnderWay: boolean): void {
  const { quote, gist } = sentence;
  const text = `Claimed, not shown: ${quote}`;
  const { passing, worked, feats } = ledger.bookmark;
  const isUnproven = Object.entries(cues.FEATS).some(
    ([name, { claim }]) => claim.test(gist) && !feats.includes(name),
  );
  if (cues.CHECKS_PASS.test(gist)) {
    if (!passing && !ledger.awaits("check"))
      ledger.raise(memory, quote, { need: "check", subject: quote, text });
  } else if (cues.CLAIM.test(gist) && (!worked || isUnproven) && !isUnderWay && !isKnown(ledger, quote)) {
    if (topicOf(quote).length > 0)
      ledger.raise(memory, quote, { need: isUnproven ? "action" : "change", subject: quote, text });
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

function isDecided(gist: string): boolean {
  return cues.DECISION.test(gist) && !cues.UNDECIDED.test(gist) && !gist.endsWith("?");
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
