import { fits } from "../../../calls/index.ts";
import { canonicalJson } from "../../../core/digest.ts";
import type { Failure, FixPart, Situated, Success } from "../../../core/records/case.ts";
import {
  areFlukes,
  choiceOf,
  common,
  groundsOf,
  groupBy,
  invocationOf,
  mayApply,
  RECURRING,
  sessionsOf,
  situate,
  triedInVain,
} from "../../../memory/index.ts";
import { distinctFixes, draftPlaybook } from "../../drafting/draft-playbook.ts";
import { draftTaboo } from "../../drafting/draft-taboo.ts";
import { programsOf, sourcesOf, touchedTopics } from "../../drafting/recurring-errors.ts";
import { choicesOf, type RecurringFix, recurringFixes } from "../../drafting/recurring-fixes.ts";
import { reachOf } from "../../drafting/standing.ts";
import { SEVERAL_PROJECTS, type Widened, widen } from "../../drafting/widen.ts";
import type { Draft, Evidence, Learner } from "../../learner.ts";

/** A lesson for every project out of each fix or ban that several projects have learned for one error. */
export const shared: Learner = {
  name: "shared",
  version: "1",
  origin: "rule",
  substanceOf: reachOf,

  async *learn(evidence, news) {
    const { cases } = evidence.store;
    const touched = [...(await touchedTopics(evidence, news))].flatMap(([id, own]) =>
      id === null ? [] : own,
    );
    const all = await cases.failures({}, [...new Set(touched)]);
    for (const [topic, alike] of groupBy(all, (failure) => [failure.topic])) {
      const projects = await projectsThatLearned(evidence, topic, alike);
      if (projects.length < SEVERAL_PROJECTS) continue;
      const failures = await situate(evidence, alike);
      const successes = await situate(evidence, await cases.successes({}, programsOf(alike)));
      const pool = { topic, failures, successes };
      const byProject = projects.map((id) => failures.filter(({ project_id }) => project_id === id));
      const fixes = byProject.flatMap(distinctFixes);
      for (const draft of fixes.length > 0 ? sharedPlaybooks(pool, fixes) : sharedTaboo(pool, byProject))
        yield { type: "draft", draft };
    }
  },
};

async function projectsThatLearned(
  { store }: Evidence,
  topic: string,
  failures: readonly Failure[],
): Promise<string[]> {
  const projects: string[] = [];
  for (const [id, own] of groupBy(failures, ({ project_id }) => (project_id === null ? [] : [project_id]))) {
    const lesson = sessionsOf(own) >= RECURRING ? await store.lessons.byKey(id, topic) : undefined;
    if (lesson && lesson.status !== "rejected") projects.push(id);
  }
  return projects;
}

function sharedTaboo({ topic, failures, successes }: Pool, byProject: Situated<Failure>[][]): Draft[] {
  const [anywhere] = draftTaboo({ project_id: null, topic, failures, successes: [] });
  const banned = anywhere?.content.trigger?.calls ?? [];
  const spared = successes.filter((one) => banned.some((pattern) => fits(pattern, invocationOf(one))));
  const widened = widen(byProject, (some) => ({
    ...groundsOf(some.flat(), [], successes),
    elsewhere: spared.map(({ environment }) => environment),
    refuted: [],
  }));
  if (!widened) return [];
  const { lessons, preconditions } = widened;
  const within = successes.filter(({ environment }) => mayApply(preconditions, environment));
  return draftTaboo({ project_id: null, topic, failures: lessons.flat(), successes: within }).map(
    ({ content, cited }) => sharedDraft(topic, { ...content, preconditions }, cited),
  );
}

/** A playbook for every project out of each fix that several have learned. */
function sharedPlaybooks(pool: Pool, fixes: readonly RecurringFix[]): Draft[] {
  return saidOnce([...sameFixes(fixes)].flatMap(([key, same]) => sharedPlaybook(pool, key, same)));
}

/** A place where only another fix is known to work helps to choose the conditions. One where this one failed binds them. */
function sharedPlaybook({ topic, failures, successes }: Pool, key: string, same: RecurringFix[]): Draft[] {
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
function saidOnce(drafts: readonly Draft[]): Draft[] {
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

/** What every project's runs show about one error. */
interface Pool {
  topic: string;
  failures: Situated<Failure>[];
  successes: Situated<Success>[];
}

function sharedDraft(key: string, content: Draft["content"], cited: readonly Failure[]): Draft {
  return { key: `shared ${key}`, content, project_id: null, sources: cited.flatMap(sourcesOf) };
}
