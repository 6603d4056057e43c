import { checkPreconditions } from "../../../conditions/index.ts";
import type { Preconditions } from "../../../core/records/environment.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import type { RecordedStep } from "../../../core/records/run.ts";
import {
  counterRuns,
  environmentsOf,
  type Grounds,
  groupBy,
  hasSucceeded,
  isGiven,
  type JudgedRun,
  jobOf,
  keysInvolved,
  projectConditions,
  RECURRING,
  sessionsOf,
  sourcesOf,
} from "../../../memory/index.ts";
import { plainName } from "../../../text/index.ts";
import { widen } from "../../drafting/widen.ts";
import type { Draft } from "../../learner.ts";
import { wayOf, waysOf } from "./ways.ts";
import { tellingStep, wordTaboo } from "./word-taboo.ts";
import { wordWay } from "./word-way.ts";

/** A draft, with the runs that speak against it and that no recorded fact sets apart. With any, it is refused. */
export interface Conclusion {
  draft: Draft & { key: string };
  unexplained: JudgedRun[];
}

/** How the lessons on one kind of subject are made. */
interface Teaching {
  /** The groups of runs that each make a lesson, the best supported first. */
  groups(runs: readonly JudgedRun[]): JudgedRun[][];
  word(group: JudgedRun[], isShared: boolean): LessonContent;
  /** The steps that the wording draws on. */
  drawnOn(group: JudgedRun[]): RecordedStep[];
  /** Groups of several projects that have the same one teach the same lesson. */
  gist(group: JudgedRun[]): string;
}

const PLAYBOOKS: Teaching = {
  groups(runs) {
    const successes = runs.filter(hasSucceeded);
    const ways = waysOf(successes).map((way) => way.runs);
    // With no steps on record, a named class can still teach the approach that keeps working.
    const bare = successes.filter(({ subject, steps }) => isGiven(subject) && steps.length === 0);
    const byApproach = groupBy(bare, ({ run }) => (run.approach?.trim() ? [run.approach] : []));
    return [...ways, ...[...byApproach.values()].filter((group) => sessionsOf(group) >= RECURRING)];
  },
  word: (group, isShared) => wordWay(wayOf(group), isShared),
  drawnOn: (group) => wayOf(group).steps.flatMap((step) => step.map((attempt) => attempt.step)),
  gist: (group) =>
    wayOf(group)
      .steps.map(([first]) => first && jobOf(first.invocation))
      .sort()
      .join(", ") || plainName(group[0]?.run.approach ?? ""),
};

const TABOOS: Teaching = {
  groups: (runs) => [runs.filter((run) => !hasSucceeded(run))].filter(({ length }) => length > 0),
  word: ([first], isShared) => wordTaboo(first as JudgedRun, isShared),
  drawnOn: (group) => group.flatMap((run) => tellingStep(run) ?? []),
  gist: () => "",
};

/** The lessons that one project's runs teach on a subject. Each after the first must be set apart from those before it. */
export function projectConclusions(
  subject: string,
  project_id: string | null,
  runs: readonly JudgedRun[],
): Conclusion[] {
  const teaching = teachingOn(subject);
  const groups = teaching.groups(runs);
  return groups.flatMap((group, index) => {
    const content = teaching.word(group, false);
    const preconditions = projectConditions(groundsOf(content, group, groups, runs));
    const within = (some: JudgedRun[]): JudgedRun[] => some.filter((run) => appliesTo(preconditions, run));
    if (within(groups.slice(0, index).flat()).length > 0) return [];
    const key = index === 0 ? subject : `${subject}, by ${teaching.gist(group)}`;
    const draft = draftOf(key, { ...content, preconditions }, project_id, group, teaching);
    return [{ draft, unexplained: within(counterRuns(content, group, runs)) }];
  });
}

/** The lessons on a subject that several of `projects` teach alike, for every project. */
export function sharedConclusions(
  subject: string,
  projects: readonly string[],
  runs: readonly JudgedRun[],
): Conclusion[] {
  const teaching = teachingOn(subject);
  const groups = projects.flatMap((id) =>
    teaching.groups(runs.filter(({ project_id }) => project_id === id)),
  );
  return [...groupBy(groups, (group) => [teaching.gist(group)])].flatMap(([gist, alike]) => {
    const rivals = groups.filter((group) => !alike.includes(group));
    const widened = widen(alike, (some) =>
      groundsOf(teaching.word(some.flat(), true), some.flat(), rivals, runs),
    );
    if (!widened) return [];
    const group = widened.lessons.flat();
    const content = { ...teaching.word(group, true), preconditions: widened.preconditions };
    return [
      { draft: draftOf(`shared ${subject} ${gist}`.trim(), content, null, group, teaching), unexplained: [] },
    ];
  });
}

function teachingOn(subject: string): Teaching {
  return subject.startsWith("task:") ? PLAYBOOKS : TABOOS;
}

function groundsOf(
  content: LessonContent,
  group: JudgedRun[],
  groups: readonly JudgedRun[][],
  runs: readonly JudgedRun[],
): Grounds & { refuted: Grounds["elsewhere"] } {
  const refuted = environmentsOf(counterRuns(content, group, runs));
  const rivals = environmentsOf(groups.filter((other) => other !== group).flat());
  const said =
    content.kind === "taboo"
      ? [content.root_cause ?? "", ...group.flatMap(({ jobs }) => jobs)]
      : content.steps;
  return {
    held: environmentsOf(group),
    elsewhere: [...refuted, ...rivals],
    relevant: keysInvolved(group, said ?? []),
    refuted,
  };
}

function appliesTo(preconditions: Preconditions, { environment }: JudgedRun): boolean {
  const confirmed = Object.fromEntries(preconditions.must.map((text) => [text, true]));
  return checkPreconditions(preconditions, environment, confirmed).applies;
}

function draftOf(
  key: string,
  content: LessonContent,
  project_id: string | null,
  group: JudgedRun[],
  teaching: Teaching,
): Conclusion["draft"] {
  const drawnOn = teaching.drawnOn(group);
  return { key, content, project_id, sources: group.flatMap((run) => sourcesOf(run, drawnOn)) };
}
