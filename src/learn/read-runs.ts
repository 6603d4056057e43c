import { type Context, inTransaction } from "../core/context.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import { storeCases } from "./cases/store-cases.ts";
import type { NewRun } from "./learner.ts";
import { PRECEDENTS_READ, storePrecedents } from "./precedents/store-precedents.ts";

/** Short runs share a commit, since each commit waits for the disk. Other writers wait while so many steps are read. */
const STEPS_PER_COMMIT = 500;

/**
 * Reads each run that is new or has grown once, for its cases and its precedents. Precedents keep a mark of their own.
 * Returns the runs past the revision `since`, which are those whose cases it stored.
 */
export async function readRuns(outer: Context, filter: OwnerFilter, since: number): Promise<NewRun[]> {
  const precedentsSince = await revisionRead(outer, PRECEDENTS_READ, filter);
  const runs = await outer.store.runs.changedSince(Math.min(since, precedentsSince), filter);
  const stored: NewRun[] = [];
  let done = 0;
  while (done < runs.length) {
    await inTransaction(outer, async (context) => {
      let room = STEPS_PER_COMMIT;
      for (const run of runs.slice(done, done + STEPS_PER_COMMIT)) {
        await context.store.lock(`cases:${run.id}`);
        const steps = await context.store.runs.steps(run.id);
        if (run.revision > since) stored.push(await storeCases(context, run, steps));
        if (run.revision > precedentsSince) await storePrecedents(context, run, steps);
        context.progress({ label: "Finding failures and fixes", done: ++done, total: runs.length });
        room -= steps.length;
        if (room <= 0) return;
      }
    });
  }
  const last = runs.at(-1);
  if (last && last.revision > precedentsSince && coversEveryone(filter))
    await outer.store.state.set(markFor(PRECEDENTS_READ, filter), last.revision);
  return stored;
}

/** How far `reader` has read runs. It has a mark for the whole store, and one for each project that was read alone. */
export async function revisionRead({ store }: Context, reader: string, filter: OwnerFilter): Promise<number> {
  const marks = [reader, markFor(reader, filter)].map((mark) => store.state.get<number>(mark));
  return Math.max(...(await Promise.all(marks)).map((revision) => revision ?? 0));
}

export function markFor(reader: string, { project_id }: OwnerFilter): string {
  return project_id === undefined ? reader : `${reader}:${project_id}`;
}

/** Having read one user's, agent's or session's runs says nothing of the others'. */
export function coversEveryone({ user_id, agent_id, session_id }: OwnerFilter): boolean {
  return (user_id ?? agent_id ?? session_id) === undefined;
}
