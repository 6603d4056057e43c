import * as cues from "./cues.ts";
import { wasInVain } from "./evidence.ts";
import type { Ledger } from "./ledger.ts";
import { awaited, isDecided, isLeftToDo, noteOutcomes } from "./read-sentence.ts";
import { gistOf, type Sentence, sentencesIn } from "./sentences.ts";
import { topicOf } from "./topic.ts";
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
