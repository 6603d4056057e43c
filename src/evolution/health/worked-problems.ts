import type { Context } from "../../core/context.ts";
import type { Problem } from "../../core/records/exposure.ts";

const MOST_PROBLEMS = 1000;

/** The latest requests for lessons. Where nobody reported an outcome or steps, the session's recorded runs supply them. */
export async function workedProblems({ store }: Context, project_id: string | undefined): Promise<Problem[]> {
  const problems = await store.exposures.problems({ project_id, limit: MOST_PROBLEMS });
  const recorded = new Map<string, Pick<Problem, "outcome" | "steps">>();

  async function asRecorded(session_id: string): Promise<Pick<Problem, "outcome" | "steps">> {
    const runs = await store.runs.bySession(session_id);
    const verdict = runs.findLast(({ outcome }) => outcome !== "unknown")?.outcome;
    let steps = 0;
    for (const { id } of runs) steps += (await store.runs.steps(id, {})).length;
    return {
      outcome: verdict === undefined ? null : verdict === "succeeded" ? verdict : "deviated",
      steps: steps || null,
    };
  }

  const worked: Problem[] = [];
  for (const problem of problems.filter(({ kind }) => kind === "query")) {
    const { session_id, outcome, steps } = problem;
    if ((outcome === null || steps === null) && !recorded.has(session_id))
      recorded.set(session_id, await asRecorded(session_id));
    const run = recorded.get(session_id);
    worked.push({ ...problem, outcome: outcome ?? run?.outcome ?? null, steps: steps ?? run?.steps ?? null });
  }
  return worked;
}
