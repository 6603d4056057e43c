import { fits } from "../../calls/index.ts";
import type { Failure, Situated, Success } from "../../core/records/case.ts";
import type { LessonContent, Source } from "../../core/records/lesson-content.ts";
import { wasJudgedWrong } from "../../core/records/run.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import {
  absentFacts,
  groupBy,
  invocationOf,
  RECURRING,
  sessionsOf,
  situate,
  unaided,
} from "../../memory/index.ts";
import type { Evidence, Finding, News } from "../learner.ts";
import { isOver } from "./lifetimes.ts";
import { standingVersion } from "./standing.ts";

/** All that one project's runs show about one error. */
export interface TopicEvidence {
  project_id: string | null;
  topic: string;
  failures: Situated<Failure>[];
  /** Of the programs that failed, and of those in their fixes. */
  successes: Success[];
}

/** A lesson about an error, with the failures that it cites. */
export interface Worded {
  content: LessonContent;
  cited: Situated<Failure>[];
  doubt?: string | undefined;
}

/** The errors that the new runs bear on, by project: those of every program that they called. */
export async function touchedTopics(
  { store }: Evidence,
  { runs }: News,
): Promise<Map<string | null, string[]>> {
  const topics = new Map<string | null, string[]>();
  for (const own of groupBy(runs, ({ project_id }) => [project_id ?? ""]).values()) {
    const project_id = own[0]?.project_id ?? null;
    const called = new Set(own.flatMap(({ programs }) => programs));
    topics.set(project_id, await store.cases.topicsOf({ project_id }, [...called]));
  }
  return topics;
}

/** The evidence on each touched error that recurs in its project, and whose failures are `wanted`. */
export async function* recurringErrors(
  evidence: Evidence,
  news: News,
  wanted: (failures: Situated<Failure>[]) => boolean,
): AsyncIterable<TopicEvidence> {
  const { cases } = evidence.store;
  const touched = await touchedTopics(evidence, news);
  for (const [index, [project_id, topics]] of [...touched].entries()) {
    const groups = groupBy(await cases.failures({ project_id }, topics), ({ topic }) => [topic]);
    const recurring = [...groups.values()].filter((alike) => sessionsOf(alike) >= RECURRING).flat();
    const situated = groupBy(await situate(evidence, recurring), ({ topic }) => [topic]);
    const chosen = [...situated].filter(([, failures]) => wanted(failures));
    const successes = await cases.successes({ project_id }, programsOf(chosen.flatMap(([, alike]) => alike)));
    for (const [topic, failures] of chosen) {
      const involved = new Set(programsOf(failures));
      yield {
        project_id,
        topic,
        failures,
        successes: successes.filter(({ program }) => involved.has(program)),
      };
    }
    evidence.progress({ label: "Drafting lessons", done: index + 1, total: touched.size });
  }
}

/**
 * Drafts the lessons on an error, unless it is a thing of the past because the call has worked since. That counts
 * against a taboo, and against a playbook for something missing. Any other playbook is still the right answer.
 */
export async function* findingsOn(
  { store, now }: Evidence,
  { runs }: News,
  error: TopicEvidence,
  word: (error: TopicEvidence) => (Worded & { key?: string })[],
): AsyncIterable<Finding> {
  const { project_id, topic, failures } = error;
  const standing = await standingVersion(store, project_id, topic, "rule");
  const mayPass = standing && (standing.kind === "taboo" || standing.lifetime_ms !== undefined);
  const worked = mayPass ? recoveries(standing, error) : [];
  if (standing && worked.length > 0) {
    yield* presence(error, standing, true, worked.at(-1)?.at);
    const fresh = new Set(runs.map(({ id }) => id));
    for (const { session_id, memory_id } of worked.filter(({ run_id }) => fresh.has(run_id)))
      yield {
        type: "contradiction",
        lesson_id: standing.id,
        source: { session_id, memory_id, shows: "success" },
      };
    return;
  }
  if (standing && isDiscredited(standing, failures, runs))
    yield {
      type: "discredited",
      lesson_id: standing.id,
      version: standing.version,
      reason: "Runs that it was drawn from have since been judged failed.",
    };
  for (const { key = topic, content, cited, doubt } of word(error)) {
    const last = cited.at(-1);
    if (content.kind === "taboo" && last && isOver(last.error, last.at, now())) continue;
    yield* presence(error, content, null, failures.at(-1)?.at);
    yield { type: "draft", draft: { key, content, project_id, doubt, sources: cited.flatMap(sourcesOf) } };
  }
}

/** Whether one of the `fresh` runs was judged wrong, and that leaves a playbook with too few sessions that show its fix. */
function isDiscredited(
  { kind, sources }: StoredLesson,
  failures: readonly Situated<Failure>[],
  fresh: News["runs"],
): boolean {
  const cited = failures.filter((failure) =>
    sources.some(({ memory_id }) => memory_id === failure.memory_id),
  );
  const isNews = cited.some(
    ({ run_id, outcome }) => wasJudgedWrong(outcome) && fresh.some(({ id }) => id === run_id),
  );
  return kind === "playbook" && isNews && sessionsOf(cited.filter(({ fix }) => fix)) < RECURRING;
}

export function programsOf(failures: readonly Failure[]): string[] {
  const inFixes = failures.flatMap(
    ({ fix }) => fix?.parts.flatMap(({ pattern }) => pattern?.program ?? []) ?? [],
  );
  return [...new Set([...failures.map(({ program }) => program), ...inFixes])];
}

export function sourcesOf({ session_id, memory_id, error, fix }: Failure): Source[] {
  const failure: Source = { session_id, memory_id, shows: "failure", quote: error.line };
  return fix ? [failure, { session_id, memory_id: fix.memory_id, shows: "fix" }] : [failure];
}

/** Says whether what a lesson takes to be missing was there, so that it can be judged with no checkout at hand. */
function presence(
  { project_id, failures }: TopicEvidence,
  { preconditions }: LessonContent,
  isThere: true | null,
  at: string | undefined,
): Finding[] {
  const typical = typeof preconditions?.typical_env === "object" ? preconditions.typical_env : {};
  const keys = Object.keys(absentFacts(failures)).filter((key) => key in typical);
  const facts = Object.fromEntries(keys.map((key) => [key, isThere]));
  return project_id === null || at === undefined ? [] : [{ type: "project_facts", project_id, facts, at }];
}

/**
 * The times since its last failure that a call which the lesson speaks against has worked. For a playbook,
 * a success that followed its steps, or came in a session that first had to fix the error, is no recovery.
 */
function recoveries({ kind, trigger }: LessonContent, { failures, successes }: TopicEvidence): Success[] {
  const last = failures.at(-1);
  if (!trigger || !last) return [];
  const troubled = new Set(failures.map(({ session_id }) => session_id));
  const unforced =
    kind === "taboo"
      ? successes
      : unaided(successes, trigger.preparations ?? []).filter(({ session_id }) => !troubled.has(session_id));
  return unforced.filter(
    (success) =>
      (success.run_id === last.run_id ? success.position > last.position : success.at >= last.at) &&
      trigger.calls.some((pattern) => fits(pattern, invocationOf(success))),
  );
}
