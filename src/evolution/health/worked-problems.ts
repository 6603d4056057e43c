import type { Context } from "../../core/context.ts";
import type { Problem } from "../../core/records/exposure.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import type { Worked } from "./dogma.ts";

const MOST_PROBLEMS = 1000;
const MOST_RUNS = 5000;
const LONGEST_BASELINE = 50;

/**
 * The latest requests for lessons, and the runs recorded before the first of them. Where nobody reported an outcome
 * or steps, recorded runs supply them: the session's or, for a request with no session, one of the same task.
 */
export async function workedProblems(
  context: Context,
  project_id: string | undefined,
): Promise<{ problems: Worked[]; baseline: Worked[] }> {
  const { store } = context;
  const asked = await store.exposures.problems({ project_id, limit: MOST_PROBLEMS });
  const sessions = new Set(asked.map(({ session_id }) => session_id));
  const unasked = (await store.runs.changedSince(0, { project_id, limit: MOST_RUNS })).filter(
    ({ session_id }) => !sessions.has(session_id),
  );
  const runsOf = async ({ session_id, receipt, query }: Problem): Promise<RecordedRun[]> => {
    if (session_id !== receipt) return store.runs.bySession(session_id);
    const index = unasked.findIndex(({ task }) => task === query);
    return index < 0 ? [] : unasked.splice(index, 1);
  };

  const recorded = new Map<string, Result>();
  const problems: Worked[] = [];
  for (const problem of asked.filter(({ kind }) => kind === "query")) {
    const { session_id, outcome, steps, followed, offers } = problem;
    if ((outcome === null || steps === null) && !recorded.has(session_id))
      recorded.set(session_id, await resultOf(context, await runsOf(problem)));
    const run = recorded.get(session_id);
    problems.push({
      ...problem,
      outcome: outcome ?? run?.outcome ?? null,
      steps: steps ?? run?.steps ?? null,
      // As in outcome_report, a verdict that says nothing of the lessons shown means that they were followed.
      followed: followed ?? (run?.outcome ? offers.some(({ arm }) => arm === "shown") : null),
    });
  }

  const baseline: Worked[] = [];
  for (const run of unasked
    .filter(({ started_at }) => started_at <= (asked[0]?.at ?? ""))
    .slice(-LONGEST_BASELINE))
    baseline.push({
      query: run.task,
      at: run.started_at,
      followed: false,
      ...(await resultOf(context, [run])),
    });
  return { problems, baseline };
}

type Result = Pick<Problem, "outcome" | "steps">;

async function resultOf({ store }: Context, runs: readonly RecordedRun[]): Promise<Result> {
  const verdict = runs.findLast(({ outcome }) => outcome !== "unknown")?.outcome;
  let steps = 0;
  for (const { id } of runs) steps += (await store.runs.steps(id, {})).length;
  return {
    outcome: verdict === undefined ? null : verdict === "succeeded" ? verdict : "deviated",
    steps: steps || null,
  };
}
