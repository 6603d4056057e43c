import type { Context } from "../../core/context.ts";
import type { Case, Situated } from "../../core/records/case.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { RecordedRun } from "../../core/records/run.ts";

/** Gives each case the environment of its run. */
export async function situate<C extends Case>(
  { store }: Context,
  cases: readonly C[],
): Promise<Situated<C>[]> {
  const runs = await store.runs.get([...new Set(cases.map(({ run_id }) => run_id))]);
  const environments = new Map(runs.map((run) => [run.id, environmentOf(run)]));
  return cases.map((item) => ({ ...item, environment: environments.get(item.run_id) ?? {} }));
}

export function environmentOf({ environment, project }: RecordedRun): Environment {
  return { ...environment, ...(project !== null && { project }) };
}
