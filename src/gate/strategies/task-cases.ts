import type { Context } from "../../core/context.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { Source } from "../../core/records/lesson-content.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { LOOP_SOURCE, taskViewSchema } from "../../core/records/task.ts";
import { taskFacts } from "./task-conditions.ts";

const MOST_SOURCES = 5;
const NEIGHBOURING_RUNS = 20;

interface Attempt extends Omit<EvaluationCase, "expect"> {
  ok: boolean;
  target: string;
  revision: number;
}

/** A strategy must fire on the failures that it cites, and stay silent on other targets that worked at the time. */
export async function taskCases(context: Context, sources: readonly Source[]): Promise<EvaluationCase[]> {
  const { runs, memories } = context.store;
  const cited = sources.slice(-MOST_SOURCES);
  const failures: Attempt[] = [];
  for (const session_id of new Set(cited.map((source) => source.session_id))) {
    const attempts = await attemptsIn(context, await runs.bySession(session_id));
    failures.push(...attempts.filter((each) => cited.some(({ memory_id }) => memory_id === each.memory_id)));
  }
  const last = failures.at(-1);
  if (!last) return [];

  const [memory] = await memories.get([`${last.memory_id}`]);
  const neighbours = await runs.changedSince(Math.max(0, last.revision - NEIGHBOURING_RUNS), {
    project_id: memory?.project_id ?? undefined,
    limit: NEIGHBOURING_RUNS,
  });
  const others = (await attemptsIn(context, neighbours)).filter(
    ({ ok, target }) => ok && failures.every((failure) => failure.target !== target),
  );
  return [...failures, ...others].map(({ ok, target, revision, ...moment }) => ({
    expect: ok ? "silent" : "fire",
    ...moment,
  }));
}

async function attemptsIn({ store }: Context, runs: readonly RecordedRun[]): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const { id, source, session_id, project, revision, task: query } of runs) {
    for (const { input, ok, memory_id } of source === LOOP_SOURCE ? await store.runs.steps(id) : []) {
      const { data: task } = taskViewSchema.safeParse(input);
      if (!task) continue;
      const environment = { project, ...taskFacts(task) };
      attempts.push({ ok, target: task.target, revision, query, environment, session_id, memory_id });
    }
  }
  return attempts;
}
