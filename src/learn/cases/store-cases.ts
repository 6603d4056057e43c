import { attemptsOf } from "../../calls/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import type { Case, Verdict } from "../../core/records/case.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { fileVerdicts } from "../../memory/index.ts";
import type { NewRun } from "../learner.ts";
import { casesOfRun } from "./cases-of-run.ts";

/** Stores the cases and verdicts of each run in place of those that it had, so reading a run again changes nothing. */
export async function storeCases(context: Context, runs: readonly RecordedRun[]): Promise<NewRun[]> {
  const stored: NewRun[] = [];
  for (const run of runs) {
    stored.push(await storeCasesOf(context, run));
    context.progress({ label: "Finding failures and fixes", done: stored.length, total: runs.length });
  }
  return stored;
}

function storeCasesOf(context: Context, run: RecordedRun): Promise<NewRun> {
  return inTransaction(context, async (inner) => {
    const { store } = inner;
    await store.lock(`cases:${run.id}`);
    const attempts = attemptsOf(await store.runs.steps(run.id));
    const cases = casesOfRun(run, attempts);
    const verdicts = await fileVerdicts(inner, run, attempts);
    await store.cases.replace(run.id, cases, verdicts);
    await store.derivations.add(
      [...cases, ...verdicts].flatMap((item) =>
        memoriesOf(item).map((source_id) => ({ derived_id: item.id, source_id })),
      ),
    );
    const programs = [...new Set(cases.map(({ program }) => program))];
    return {
      id: run.id,
      project_id: run.project_id,
      user_id: run.user_id,
      revision: run.revision,
      programs,
      verdicts,
    };
  });
}

function memoriesOf(item: Case | Verdict): string[] {
  if (!("fix" in item) || !item.fix) return [item.memory_id];
  return [item.memory_id, item.fix.memory_id, ...item.fix.parts.flatMap(({ memory_id }) => memory_id ?? [])];
}
