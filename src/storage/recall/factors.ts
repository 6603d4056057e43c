import type { Entry } from "../../core/ports/search-records.ts";
import { TRAIT } from "./analyse.ts";
import type { Question } from "./read-question.ts";
import { WEIGHTS } from "./weights.ts";

const { factor: FACTOR, length: LENGTH } = WEIGHTS;

/** What makes a memory likelier or less likely to be the answer, whatever its words. Each is a multiplier. */
export function factorsOf(
  entry: Entry,
  question: Question,
  offDate: boolean,
): Record<keyof typeof FACTOR | "substance", number> {
  const { traits, speaker, previous, next, length } = entry;
  const otherSpeaker = speaker !== null && question.speakers.size > 0 && !question.speakers.has(speaker);
  // The last five tell news from small talk, so they are for turns of a conversation alone.
  const turn = traits & TRAIT.spoken && (previous ?? next) ? traits : 0;
  return {
    other_speaker: otherSpeaker ? FACTOR.other_speaker : 1,
    other_date: offDate ? FACTOR.other_date : 1,
    answers_when: question.asksWhen && traits & TRAIT.tellsTime ? FACTOR.answers_when : 1,
    answers_who_or_where: question.asksWhoOrWhere && traits & TRAIT.names ? FACTOR.answers_who_or_where : 1,
    assistant: traits & TRAIT.assistant ? FACTOR.assistant : 1,
    tool_output: traits & TRAIT.tool ? FACTOR.tool_output : 1,
    tells_time: turn & TRAIT.tellsTime ? FACTOR.tells_time : 1,
    first_person: turn & TRAIT.firstPerson ? FACTOR.first_person : 1,
    asks: turn & TRAIT.asks ? FACTOR.asks : 1,
    opens_conversation: turn && !previous ? FACTOR.opens_conversation : 1,
    substance: turn ? Math.min((length || 1) / LENGTH.ordinary, 2) ** LENGTH.substance : 1,
  };
}

export function productOf(factors: Record<string, number>): number {
  let product = 1;
  for (const name in factors) product *= factors[name] as number;
  return product;
}
