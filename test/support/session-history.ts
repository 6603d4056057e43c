import type { Context } from "../../src/core/context.ts";
import type { StoredMemory } from "../../src/core/ports/memory-records.ts";
import type { RecordedRun, RecordedStep } from "../../src/core/records/run.ts";

export interface HistoryEntry {
  run: RecordedRun;
  memory: StoredMemory;
  /** Absent for a message, whose role is its memory's. */
  step?: RecordedStep;
}

/** A session's recorded messages and steps, run by run and in order, without those that were retracted. */
export async function sessionHistory({ store }: Context, session_id: string): Promise<HistoryEntry[]> {
  const entries: HistoryEntry[] = [];
  for (const run of await store.runs.bySession(session_id)) {
    const steps = new Map((await store.runs.steps(run.id)).map((step) => [step.memory_id, step]));
    for (const memory of await store.memories.get(await store.runs.memoryIds(run.id))) {
      const step = steps.get(memory.id);
      if (memory.state === "visible") entries.push({ run, memory, ...(step && { step }) });
    }
  }
  return entries;
}
