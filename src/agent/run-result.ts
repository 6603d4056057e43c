import type { Warning } from "../core/errors.ts";
import type { Lesson } from "../core/records/lesson.ts";
import { isPause, type TaskFailure } from "../core/records/task.ts";
import { isReleased } from "../gate/index.ts";
import { type Plan, refreshMissing } from "./apply-strategies.ts";

export interface RunResult<Result> {
  status: "succeeded" | "failed" | "skipped";
  /** What `execute` returned, also when that was a failed response. */
  result?: Result;
  /** What `execute` threw, untouched. */
  error?: unknown;
  /** Why it failed or was skipped, with no secret in it. */
  reason?: string;
  /** Until when the task will be skipped. */
  retry_at?: string;
  /** The lesson that a failure taught, or the one that a success or a skip followed. */
  lesson?: Lesson;
  /** The playbook that a success after failure gave, the first time. */
  playbook?: Lesson;
  /** How often `execute` was called. */
  attempts: number;
  warnings?: Warning[];
}

/** How one attempt ended. */
export type Ending<Result> = Omit<RunResult<Result>, "attempts" | "warnings"> & { failure?: TaskFailure };

export function skipped({ reason, retry_at, followed }: Plan<unknown>): Ending<never> {
  return { status: "skipped", reason, retry_at, lesson: followed.at(-1) };
}

export function failed(
  failure: TaskFailure,
  learned: readonly Lesson[],
  { refresh }: { refresh?: unknown },
): Ending<never> {
  const [lesson] = learned;
  const isPaused = lesson && isReleased(lesson) && isPause(lesson.strategy?.name);
  const lacking = failure.param !== undefined && !refresh ? refreshMissing(failure.param).message : undefined;
  const idle = learned
    .filter((each) => !isReleased(each))
    .map(({ id, status, next_step }) => `${id} is not in use (${status}). ${next_step}`);
  return {
    status: "failed",
    failure,
    reason: [lesson?.root_cause, lacking, ...idle, `It failed with: ${failure.error}`]
      .filter(Boolean)
      .join(" "),
    ...(lesson && { lesson }),
    ...(isPaused && lesson.expires_at !== null && { retry_at: lesson.expires_at }),
  };
}
