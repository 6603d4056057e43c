import { canonicalJson } from "../../core/digest.ts";
import type { Failure, FixPart, Situated, Success } from "../../core/records/case.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";
import { draftPlaybook } from "./draft-lessons.ts";
import { areFlukes, choiceOf, common, groupBy } from "./evidence.ts";
import { groundsOf, triedInVain } from "./grounds.ts";
import { mayApply } from "./lesson-conditions.ts";
import { type Pool, sharedDraft } from "./pool.ts";
import { choicesOf, type RecurringFix, recurringFixes } from "./recurring-fixes.ts";
import { SEVERAL_PROJECTS, type Widened, widen } from "./widen.ts";

/** A playbook for every project out of each fix that several have learned. */
export function sharedPlaybooks(pool: Pool, fixes: readonly RecurringFix[]): LessonDraft[] {
  return saidOnce([...sameFixes(fixes)].flatMap(([key, same]) => sharedPlaybook(pool, key, same)));
}

/** A place where only another fix is known to work helps to choose the conditions. One where this one failed binds them. */
function sharedPlaybook(
  { topic, failures, successes }: Pool,
  key: string,
  same: RecurringFix[],
): LessonDraft[] {
  const helped = helpedBy(key, same, failures);
  const helpedPlaces = new Set(helped.map(placeOf));
  const curedOtherwise = recurringFixes(failures.filter((one) => !helpedPlaces.has(placeOf(one)))).flatMap(
    ({ cured }) => cured,
  );
  const widenWith = (corroborating: Situated<Failure>[]): Widened<RecurringFix> | undefined =>
    widen(same, (some) => {
      const { parts, cured } = merged(some);
      const unhelped = triedInVain(parts, cured, failures);
      const refuted = areFlukes(unhelped, cured) ? [] : unhelped.map(({ environment }) => environment);
      return {
        ...groundsOf([...cured, ...corroborating], [...unhelped, ...curedOtherwise], successes),
        refuted,
      };
    });
  // Where the fix has worked only once there is no lesson, but what the others share and that place lacks is a coincidence.
  const learnedIn = new Set(merged(same).cured.map(projectOf));
  const widened = widenWith(helped.filter((one) => !learnedIn.has(projectOf(one)))) ?? widenWith([]);
  if (!widened) return [];
  const { lessons, preconditions } = widened;
  const within = <C extends Situated<Failure | Success>>(cases: C[]): C[] =>
    cases.filter(({ environment }) => mayApply(preconditions, environment));
  const fix = merged(lessons);
  const evidence = { project_id: null, topic, failures: within(failures), successes: within(successes) };
  const content = { ...draftPlaybook(evidence, fix, []).content, preconditions };
  return [sharedDraft(`${topic}, by ${key}`, content, fix.cured)];
}

/** The failures that the fix cured. Where it was one of several things tried, something else may have done the work. */
function helpedBy(key: string, same: readonly RecurringFix[], failures: Pool["failures"]): Pool["failures"] {
  const { key: main, cured } = merged(same);
  const choices = new Set(same.flatMap(choicesOf));
  const ownKeys = new Set(same.flatMap(({ parts }) => parts.map((part) => part.key)));
  const isSameFix = (part: FixPart): boolean =>
    part.key === main && (key === main || choices.has(choiceOf(part)));
  return failures.filter(
    (one) =>
      cured.includes(one) ||
      (one.fix?.parts.some(isSameFix) && one.fix.parts.every((part) => ownKeys.has(part.key))),
  );
}

/**
 * The projects' fixes, grouped by what they do. A fix's value is usually its task's, and is passed over. But when
 * some projects always use one value and others another, as with `PYTHONPATH=src`, each value is a fix of its own.
 */
function sameFixes(fixes: readonly RecurringFix[]): Map<string, RecurringFix[]> {
  const groups = [...groupBy(fixes, ({ key }) => [key])].flatMap(
    ([key, same]): [string, RecurringFix[]][] => {
      const byValue = [...groupBy(same, choicesOf)];
      const isSettled = same.every((fix) => choicesOf(fix).length === 1);
      const projects = new Set(same.flatMap(({ cured }) => cured.map(projectOf)));
      const valuesMatter =
        projects.size < same.length || byValue.some(([, some]) => some.length >= SEVERAL_PROJECTS);
      const isSplit = isSettled && byValue.length > 1 && valuesMatter;
      return isSplit ? byValue.map(([text, some]) => [`${key} as ${text}`, some]) : [[key, same]];
    },
  );
  return new Map(groups);
}

/** One fix out of the same fix in several projects, with the parts that all of them have. */
function merged(same: readonly RecurringFix[]): RecurringFix {
  const [first] = same as [RecurringFix];
  const keys = common(same.map(({ parts }) => parts.map(({ key }) => key)));
  const parts = first.parts.filter(({ key }) => keys.includes(key));
  return { ...first, parts, cured: same.flatMap(({ cured }) => cured) };
}

/** One fix can be reached from several wrong calls. Of the drafts that give the same steps, the best supported stays. */
function saidOnce(drafts: readonly LessonDraft[]): LessonDraft[] {
  const alike = groupBy(drafts, ({ content }) => [canonicalJson(content.steps)]);
  return [...alike.values()].flatMap((same) =>
    same.sort((a, b) => b.sources.length - a.sources.length).slice(0, 1),
  );
}

function projectOf({ project_id }: Failure | Success): string | null {
  return project_id;
}

/** One project can be several places, as it is when it is built on two systems. */
function placeOf({ environment }: Situated<Failure>): string {
  return canonicalJson(environment);
}
