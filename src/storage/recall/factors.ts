import type { Entry } from "../../core/ports/search-records.ts";
import { TRAIT } from "./analyse.ts";
import type { Question } from "./read-question.ts";
import { WEIGHTS } from "./weights.ts";

/** What makes a memory likelier or less likely to be the answer, whatever its words. Each is a multiplier. */
export function factorsOf(
  entry: Entry,
  question: Question,
  offDate: boolean,
): [name: string, factor: number][] {
  const factors: [string, number][] = [];
  const add = (name: keyof typeof WEIGHTS.factor): number => factors.push([name, WEIGHTS.factor[name]]);
  const { traits, speaker, previous, next, length } = entry;

  if (speaker !== null && question.speakers.size > 0 && !question.speakers.has(speaker)) add("other_speaker");
  if (offDate) add("other_date");
  if (question.asksWhen && traits & TRAIT.tellsTime) add("answers_when");
  if (question.asksWhoOrWhere && traits & TRAIT.names) add("answers_who_or_where");
  if (traits & TRAIT.assistant) add("assistant");
  if (traits & TRAIT.tool) add("tool_output");
  if (!(traits & TRAIT.spoken) || (!previous && !next)) return factors;

  // In a conversation, these tell news from small talk.
  if (traits & TRAIT.tellsTime) add("tells_time");
  if (traits & TRAIT.firstPerson) add("first_person");
  if (traits & TRAIT.asks) add("asks");
  if (!previous) add("opens_conversation");
  const { ordinary, substance } = WEIGHTS.length;
  factors.push(["substance", Math.min((length || 1) / ordinary, 2) ** substance]);
  return factors;
}
