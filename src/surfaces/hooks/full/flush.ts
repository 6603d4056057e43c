import { mkdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import type { Drained, SpooledCall } from "../../../adapters/spool.ts";
import { canonicalJson } from "../../../core/digest.ts";
import { HardwonError, type Warning } from "../../../core/errors.ts";
import { stringOf } from "../../../core/fields.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { destinationOf, type StoreOptions } from "../../../sdk/destination.ts";
import { Backlog } from "../backlog.ts";
import { drainCaptured } from "./drain-captured.ts";
import { whileRenewing } from "./renew-lock.ts";

const PAUSE_MS = 50;

export interface Flushed {
  stored: number;
  pending: number;
  /** Set aside, now or earlier. */
  failed: number;
  /** Whether all that was stored has been learned from. */
  finished: boolean;
  /** With those that the worker has learned, and that nobody has been told of. */
  created: Lesson[];
  warnings: Warning[];
}

/** Waits for the store's worker, and does what it has left. It starts nothing after `budget_ms`. */
export async function flush(memory: Operations, options: StoreOptions, budget_ms: number): Promise<Flushed> {
  const deadline = performance.now() + budget_ms;
  const backlog = new Backlog(destinationOf(options));
  const waiting = backlog.captures.count();
  const created: Lesson[] = [];
  const warnings: Warning[] = [];

  async function work(): Promise<void> {
    const drained = await drainCaptured(memory, options, Math.max(0, deadline - performance.now()));
    warnings.push(...drained.warnings);
    if (drained.stopped_by !== undefined) return;
    const learn = async (chore: SpooledCall): Promise<void> => {
      if (chore.operation === "learn") created.push(...(await learnFromSession(memory, chore)));
      else await drainCaptured(memory, options, Math.max(0, deadline - performance.now()));
    };
    const { stopped_by, refused } = await doChores(backlog, learn, deadline);
    for (const message of [stopped_by ?? [], refused].flat()) warnings.push({ code: "not_learned", message });
    if (stopped_by !== undefined || performance.now() >= deadline) return;
    backlog.setFailure(undefined);
    // Runs also arrive by other ways than hooks.
    created.push(...(await memory.memoryConsolidate()).created);
  }

  const refusedBefore = backlog.captures.countRefused();
  if (await takeLock(backlog, deadline)) await whileRenewing(backlog.lock, work);
  const pending = backlog.captures.count();
  const finished = backlog.chores.count() === 0;
  if (!finished && warnings.length === 0) warnings.push(PUT_OFF);
  return {
    stored: Math.max(0, waiting - pending - (backlog.captures.countRefused() - refusedBefore)),
    ...{ pending, failed: backlog.countRefused(), finished, warnings },
    created: [...(await untoldLessons(memory, backlog)), ...created],
  };
}

const PUT_OFF: Warning = {
  code: "learning_put_off",
  message: "Time ran out before all sessions were summarised and learned from.",
};

async function takeLock({ lock, chores }: Backlog, deadline: number): Promise<boolean> {
  mkdirSync(chores.folder, { recursive: true, mode: 0o700 });
  while (!lock.take()) {
    if (performance.now() >= deadline) return false;
    await sleep(PAUSE_MS);
  }
  return true;
}

/** As they stand now. One that has been erased, or that the store can't give just now, is no news. */
async function untoldLessons(memory: Operations, backlog: Backlog): Promise<Lesson[]> {
  const lookUps = await Promise.allSettled(backlog.takeNews().map(({ id }) => memory.lessonGet({ id })));
  return lookUps.flatMap((lookUp) => (lookUp.status === "fulfilled" ? lookUp.value : []));
}

/** Does the chores, and those that they leave, until none is left. The caller holds the backlog's lock. */
export async function doChores(
  { chores }: Backlog,
  doChore: (chore: SpooledCall) => Promise<void>,
  deadline = Number.POSITIVE_INFINITY,
): Promise<Pick<Drained, "refused" | "stopped_by">> {
  const refused: string[] = [];
  const once = (a: SpooledCall, b: SpooledCall) => (canonicalJson(a) === canonicalJson(b) ? a : undefined);
  while (chores.count() > 0 && performance.now() < deadline) {
    const round = await chores.sendAll(doChore, deadline, once);
    refused.push(...round.refused);
    if (round.stopped_by !== undefined) return { refused, stopped_by: round.stopped_by };
  }
  return { refused };
}

/** Summarises the session of a `learn` chore and consolidates its project. Returns the new lessons. */
export async function learnFromSession(memory: Operations, { input }: SpooledCall): Promise<Lesson[]> {
  const project = stringOf(input.project);
  try {
    await memory.sessionSummarize({ session_id: `${input.session_id}`, project });
  } catch (error) {
    // A session that was only briefed has nothing to summarise.
    if (!(error instanceof HardwonError && error.code === "not_found")) throw error;
  }
  return (await memory.memoryConsolidate({ project })).created;
}
