import { matchCall, matchQuery } from "../../advice/index.ts";
import { classifyError } from "../../calls/index.ts";
import type { Context } from "../../core/context.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { LessonContent, LessonDraft } from "../../core/records/lesson-content.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { environmentOf } from "../../memory/index.ts";

const LONGEST_QUERY = 4000;

/**
 * One source case for each session that a lesson cites: the moment in it that the lesson fits best, or else its
 * first failure, which the lesson then fails to cover. A session with neither is no evidence either way.
 */
export async function citedCases(
  context: Context,
  { content, sources }: LessonDraft,
): Promise<EvaluationCase[]> {
  const cases: EvaluationCase[] = [];
  for (const session_id of [...new Set(sources.map((source) => source.session_id))].sort()) {
    const runs = await context.store.runs.bySession(session_id);
    const quoted = sources.filter((source) => source.session_id === session_id && source.quote !== undefined);
    const statement = quoted.find(({ shows }) => shows === "statement");
    const failure = content.trigger && quoted.find(({ shows }) => shows === "failure");
    // What a person said of a failure supports a lesson on it, but is not the moment that the lesson answers.
    if (!failure && statement && content.trigger?.signatures.length) continue;
    const cited = failure ?? statement;
    if (cited) {
      const [run] = runs;
      const known = failure && run ? environmentOf(run) : run?.project ? { project: run.project } : {};
      cases.push({
        ...{ expect: "fire", query: cited.quote, environment: { ...typicalOf(content), ...known } },
        ...{ session_id, memory_id: cited.memory_id, ...(!failure && { stated: true }) },
      });
      continue;
    }
    const shown = await citedFailure(context, content, sources, runs[0]);
    if (shown) {
      cases.push(shown);
      continue;
    }
    const moments = (await Promise.all(runs.map((run) => momentsOf(context, run, content)))).flat();
    const fit = ({ query, call }: EvaluationCase): number =>
      Math.max(matchQuery(content, query ?? ""), Number(call !== undefined && matchCall(content, call)));
    const [best] = moments.map((moment) => ({ moment, fit: fit(moment) })).sort((a, b) => b.fit - a.fit);
    if (best && (best.fit > 0 || (best.moment.memory_id && content.kind !== "fact"))) cases.push(best.moment);
  }
  return cases;
}

/** The step in which a lesson with signatures says that its error was met, even if a pipe hid the failure. */
async function citedFailure(
  { store }: Context,
  lesson: LessonContent,
  sources: LessonDraft["sources"],
  run: RecordedRun | undefined,
): Promise<EvaluationCase | undefined> {
  const { memory_id } =
    sources.find(({ session_id, shows }) => session_id === run?.session_id && shows === "failure") ?? {};
  if (!run || memory_id === undefined || !lesson.trigger?.signatures.length) return undefined;
  const [{ text } = { text: "" }] = await store.memories.get([memory_id]);
  const query = classifyError(text)
    .lines()
    .find((line) => matchQuery(lesson, line) === 1);
  const environment = { ...typicalOf(lesson), ...environmentOf(run) };
  return query === undefined
    ? undefined
    : { expect: "fire", query, environment, session_id: run.session_id, memory_id };
}

/** A run's failures, the calls that the lesson speaks against, and its task. */
async function momentsOf(
  { store }: Context,
  run: RecordedRun,
  lesson: LessonContent,
): Promise<EvaluationCase[]> {
  const environment = { ...typicalOf(lesson), ...environmentOf(run) };
  const moment = { expect: "fire", environment, session_id: run.session_id } as const;
  const steps = await store.runs.steps(run.id);
  const calls = steps.flatMap(({ tool, input, ok, aborted, output, memory_id }): EvaluationCase[] => {
    const call = { tool, input };
    if (matchCall(lesson, call)) return [{ ...moment, call, memory_id }];
    return ok || aborted ? [] : [{ ...moment, query: shortened(output), memory_id }];
  });
  return [...calls, { ...moment, query: shortened(`${run.task}\n${run.approach ?? ""}`) }];
}

/** What a run didn't record is taken to be as the author says it typically is. */
function typicalOf({ preconditions }: LessonContent): Environment {
  return typeof preconditions?.typical_env === "object" ? preconditions.typical_env : {};
}

function shortened(output: string): string {
  const text = classifyError(output).lines().join("\n");
  if (text.length <= LONGEST_QUERY) return text;
  return `${text.slice(0, LONGEST_QUERY / 2)}\n${text.slice(-LONGEST_QUERY / 2)}`.toWellFormed();
}
