import { type Symptom, symptomDescribed, symptomsPrinted } from "../../calls/index.ts";
import { lazy } from "../../core/lazy.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { termsOf } from "../../text/index.ts";
import { type Meaning, meaningOf } from "./resemblance.ts";

/** A longer text is a tool's output, where any two words can be found. */
const LONGEST_DESCRIPTION = 300;
const CACHE_SIZE = 5000;

/** Names no one service, module or file. */
const ANY_ONE = lazy(
  () =>
    new Set(
      termsOf(`api call request response server service host network remote upstream external provider endpoint python node
    error exception fail missing get keep hit run start sometimes often always randomly required needed local
    module package command import file token connection use try say report`),
    ),
);

const described = new Map<string, Symptom | undefined>();

/** The family of errors that a hand-written lesson is about. A playbook with no symptom may say it in its title. */
export function familyOf({ kind, title, symptom }: LessonContent): Symptom | undefined {
  const text = symptom ?? (kind === "playbook" ? title : "");
  if (described.size >= CACHE_SIZE) described.clear();
  if (!described.has(text)) described.set(text, symptomDescribed(text));
  return described.get(text);
}

/** The families that an error shows, or that someone who looks one up describes. */
export function familiesIn(query: string): string[] {
  const told = query.length > LONGEST_DESCRIPTION ? undefined : symptomDescribed(query);
  const printed = symptomsPrinted(query);
  return printed.length > 0 || !told ? printed : [told.name];
}

/** Whether the lesson is about an error of one of these families. "Redis is unreachable" is not about every host. */
export function sharesFamily(lesson: LessonContent, families: readonly string[], query: Meaning): boolean {
  const family = familyOf(lesson);
  if (!family || !families.includes(family.name)) return false;
  if (!family.isBroad) return true;
  const own = new Set([...meaningOf(family.words).terms, ...termsOf(family.words)]);
  const { terms } = meaningOf(lesson.symptom ?? lesson.title);
  const named = [...terms].filter((term) => !own.has(term) && !ANY_ONE().has(term));
  return named.length === 0 || named.some((term) => query.terms.has(term));
}

/** Whether the query reports a failure, and nothing in it is of the lesson's narrow family. */
export function isOtherFailure(lesson: LessonContent, families: readonly string[], query: Meaning): boolean {
  const family = familyOf(lesson);
  if (!family || family.isBroad || families.includes(family.name)) return false;
  const [thing = ""] = termsOf(family.words);
  const fails =
    families.length > 0 || termsOf("fail failure error broken").some((term) => query.terms.has(term));
  return fails && !query.terms.has(thing);
}
