import { HardwonError } from "../../../core/errors.ts";
import type { Lesson } from "../../../core/records/lesson.ts";
import { excerpt } from "../../../core/wording.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";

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
