import type { Warning } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { destinationOf, type StoreOptions } from "../../../sdk/destination.ts";
import { drainCaptured } from "./drain-captured.ts";
import { learnFromSessions } from "./learn-from-sessions.ts";

export interface Flushed {
  stored: number;
  pending: number;
  /** Set aside, now or earlier. */
  failed: number;
  created: Lesson[];
  warnings: Warning[];
}

/** Stores what hooks have captured, summarises those sessions and consolidates, starting nothing after `budget_ms`. */
export async function flush(memory: Operations, options: StoreOptions, budget_ms: number): Promise<Flushed> {
  const deadline = performance.now() + budget_ms;
  const { sent, left, sessions, warnings, stopped_by } = await drainCaptured(memory, options, budget_ms);
  const failed = destinationOf(options).spool().countRefused();
  const flushed = { stored: sent, pending: left, failed, created: [], warnings };
  if (stopped_by !== undefined) return flushed;

  const { created, put_off } = await learnFromSessions(memory, sessions, deadline);
  // A hook may have stored its events and then run out of time to learn from them.
  if (sessions.size === 0 && performance.now() < deadline)
    created.push(...(await memory.memoryConsolidate()).created);
  if (put_off > 0)
    warnings.push({
      code: "learning_put_off",
      message: "Time ran out before all sessions were summarised and learned from.",
    });
  return { ...flushed, created };
}
