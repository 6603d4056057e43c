import type { Context } from "../../core/context.ts";
import type { Failure, Situated } from "../../core/records/case.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";
import { fits } from "../calls/patterns.ts";
import { distinctFixes } from "./draft-lessons.ts";
import { draftTaboo } from "./draft-taboo.ts";
import { groupBy, invocationOf, RECURRING, sessionsOf } from "./evidence.ts";
import { groundsOf } from "./grounds.ts";
import { mayApply } from "./lesson-conditions.ts";
import { type Pool, sharedDraft } from "./pool.ts";
import { sharedPlaybooks } from "./shared-playbooks.ts";
import { situate } from "./situate.ts";
import { programsOf } from "./topic-evidence.ts";
import { SEVERAL_PROJECTS, widen } from "./widen.ts";

/** A shared lesson for each fix or ban that several projects have learned for one of these errors. */
export async function sharedDrafts(context: Context, topics: readonly string[]): Promise<LessonDraft[]> {
  const { cases } = context.store;
  const drafts: LessonDraft[] = [];
  for (const [topic, alike] of groupBy(await cases.failures({}, topics), (failure) => [failure.topic])) {
    const projects = await projectsThatLearned(context, topic, alike);
    if (projects.length < SEVERAL_PROJECTS) continue;
    const failures = await situate(context, alike);
    const pool = {
      topic,
      failures,
      successes: await situate(context, await cases.successes({}, programsOf(alike))),
    };
    const byProject = projects.map((id) => failures.filter(({ project_id }) => project_id === id));
    const fixes = byProject.flatMap(distinctFixes);
    drafts.push(...(fixes.length > 0 ? sharedPlaybooks(pool, fixes) : sharedTaboo(pool, byProject)));
  }
  return drafts;
}

async function projectsThatLearned(
  { store }: Context,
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

function sharedTaboo({ topic, failures, successes }: Pool, byProject: Situated<Failure>[][]): LessonDraft[] {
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
