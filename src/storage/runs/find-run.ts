import type { Context } from "../../core/context.ts";
import type { RecordedRun, Run } from "../../core/records/run.ts";
import { screenEvent } from "./screen-run.ts";

/** The stored run that `run` repeats or continues. One with no id of its own is recognised by what happened in it. */
export async function findRun(context: Context, run: Run): Promise<RecordedRun | undefined> {
  const { runs } = context.store;
  const same = await runs.byThread(run.session_id, run.thread ?? "");
  if (same || !run.named_by) return same;
  for (const candidate of await runs.overlapping(run.events.map((event) => event.key))) {
    if (run.named_by === "task" && candidate.session_id !== run.session_id) continue;
    if (await resultsAgree(context, run, candidate)) return candidate;
  }
  return undefined;
}

/** Keys cover what was said and called. Two runs can share all of that and still have got different results. */
async function resultsAgree({ store }: Context, run: Run, stored: RecordedRun): Promise<boolean> {
  const results = run.events.flatMap((event) => (event.type === "step" && !event.pending ? [event] : []));
  const marks = await store.runs.marks(
    [stored.id],
    results.map((step) => step.key),
  );
  const memoryIds = new Map(marks.filter((mark) => !mark.pending).map((mark) => [mark.key, mark.memory_id]));
  const steps = new Map((await store.runs.steps(stored.id)).map((step) => [step.memory_id, step]));
  return results.every((result) => {
    const step = steps.get(memoryIds.get(result.key) ?? "");
    return !step || (step.ok === result.ok && step.output === screenEvent(result).output);
  });
}
