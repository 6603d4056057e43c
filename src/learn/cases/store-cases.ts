import { attemptsOf } from "../../calls/index.ts";
import type { Context } from "../../core/context.ts";
import type { Case, Verdict } from "../../core/records/case.ts";
import type { RecordedRun, RecordedStep } from "../../core/records/run.ts";
import { fileVerdicts } from "../../memory/index.ts";
import type { NewRun } from "../learner.ts";
import { casesOfRun } from "./cases-of-run.ts";

/** Stores the cases and verdicts of a run in place of those that it had, so reading it again changes nothing. */
export async function storeCases(
  context: Context,
  run: RecordedRun,
  steps: readonly RecordedStep[],
): Promise<NewRun> {
  const { store } = context;
  const attempts = attemptsOf(steps);
  const cases = casesOfRun(run, attempts);
  const verdicts = await fileVerdicts(context, run, attempts);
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
}

function memoriesOf(item: Case | Verdict): string[] {
  if (!("fix" in item) || !item.fix) return [item.memory_id];
  return [item.memory_id, item.fix.memory_id, ...item.fix.parts.flatMap(({ memory_id }) => memory_id ?? [])];
}
