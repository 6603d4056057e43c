import { HardwonError, type Warning } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import { excerpt } from "../../../core/wording.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { destinationOf, type StoreOptions } from "../../../sdk/destination.ts";
import { drainCaptured } from "./drain-captured.ts";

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

const MOST_NEWS = 3;

export interface Learned {
  created: Lesson[];
  /** Summaries and consolidations that there was no time for. The next one takes up where the last ended. */
  put_off: number;
}

/** Summarises these sessions and consolidates their projects, starting nothing after `deadline` (`performance.now()`). */
export async function learnFromSessions(
  memory: Operations,
  sessions: ReadonlyMap<string, string | undefined>,
  deadline: number,
): Promise<Learned> {
  const created: Lesson[] = [];
  const work = [
    ...[...sessions].map(
      ([session_id, project]) =>
        () =>
          summarise(memory, session_id, project),
    ),
    ...[...new Set(sessions.values())].map((project) => async () => {
      created.push(...(await memory.memoryConsolidate({ project })).created);
    }),
  ];
  while (work.length > 0 && performance.now() < deadline) await work.shift()?.();
  return { created, put_off: work.length };
}

/** A line for each new lesson that the user should hear of, with the one command that confirms a proposed rule. */
export function newsOf(created: readonly Lesson[]): string[] {
  const lines = created.flatMap(({ id, kind, status, title }) => {
    const quoted = `"${excerpt(title, 160)}"`;
    if (status === "canary") return `Hardwon learned ${quoted} (${id}), and is trying it out.`;
    return status === "candidate" && kind === "rule"
      ? `Hardwon proposes the rule ${quoted}. To confirm it: hardwon approve ${id}`
      : [];
  });
  const more = lines.length - MOST_NEWS;
  return more > 0 ? [...lines.slice(0, MOST_NEWS), `And ${more} more: hardwon lesson list`] : lines;
}

/** A session that was only briefed has nothing to summarise. */
async function summarise(memory: Operations, session_id: string, project: string | undefined): Promise<void> {
  try {
    await memory.sessionSummarize({ session_id, project });
  } catch (error) {
    if (!(error instanceof HardwonError && error.code === "not_found")) throw error;
  }
}
