import type { Clock } from "../core/clock.ts";
import type { Warning } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import type { Lesson } from "../core/records/lesson.ts";
import type { Cause, Reflection, TaskFailure } from "../core/records/task.ts";
import { maskSecrets } from "../screening/index.ts";
import type { Caller, Workplace } from "./caller.ts";
import { hideEchoes, hideValues } from "./hide-values.ts";
import { askedWait, findCause, readError, refusedCredential } from "./read-error.ts";
import { readTask } from "./read-task.ts";
import type { Naming } from "./sort-parameters.ts";

export interface BankOptions extends Workplace, Naming {
  /** What kind of task this is. Agents with different names share no strategy. */
  name?: string | undefined;
  /** How long a first pause lasts, where the other side doesn't say. */
  pause_ms?: number | undefined;
  /** Used only to read a `Retry-After` date. Pauses run on the store's clock. */
  now?: Clock | undefined;
}

/** What came of executing a task once. */
export interface Attempt {
  /** From `diagnose`. Left out for a success. */
  failure?: TaskFailure | undefined;
  /** The task as it was executed, if strategies changed it. */
  executed?: unknown;
  /** The ids of the lessons whose strategies were applied. */
  followed?: readonly string[] | undefined;
  /** A root cause and a strategy of your own. It waits for a maintainer. */
  reflection?: Reflection | undefined;
  /** Further strategies that a configured model may choose. */
  own_strategies?: readonly string[] | undefined;
  session_id?: string | undefined;
}

export interface Learning {
  /** A failure's strategies, or a recovery's new playbooks. */
  learned: Lesson[];
  /** The lessons that were followed, with this outcome counted. */
  followed: Lesson[];
  warnings?: Warning[];
}

/** What `diagnose` can't tell from the error alone. */
export interface Hints {
  executed?: unknown;
  /** The parameters that were given fresh values for this attempt. */
  replaced?: readonly string[] | undefined;
  /** The cause, where the caller knows better than the rules. */
  cause?: Cause | undefined;
}

/** The lessons of the agent loop, for a loop of your own. No secret of a task passes through it into the store. */
export class ReasoningBank {
  readonly #memory: Caller;
  readonly #options: BankOptions;

  constructor(memory: Caller, options: BankOptions = {}) {
    this.#memory = memory;
    this.#options = options;
  }

  /** The released strategies that apply to a task, newest first. It records nothing. */
  async consult(task: unknown, session_id?: string): Promise<{ lessons: Lesson[]; warnings?: Warning[] }> {
    const { view } = readTask(task, this.#options);
    return this.#memory.call("task_plan", { ...this.#place(session_id), task: view });
  }

  /** What the built-in rules make of an error, with the task's secrets taken out of its text. */
  diagnose(
    task: unknown,
    error: unknown,
    { executed = task, replaced = [], ...hints }: Hints = {},
  ): TaskFailure {
    const { view, credentials } = readTask(task, this.#options);
    const hidden = this.#hidden(task, executed);
    const signs = readError(error);
    // A key or a target may be called anything, such as "timeout-service", and says nothing about the cause.
    const echoes = [...hidden, ...Object.values(view.identity)].filter(
      (value) => /[a-z][-_.]./i.test(value) && !/\s/.test(value),
    );
    const cause = hints.cause ?? findCause({ ...signs, text: hideValues(signs.text, echoes) });
    const isRefusal = cause === "credentials";
    return {
      error: maskSecrets(hideEchoes(signs.text, hidden)),
      cause,
      param: isRefusal ? refusedCredential(signs.text, credentials, replaced) : undefined,
      retry_after_ms: isRefusal ? undefined : askedWait(signs, this.#options.now?.() ?? new Date()),
    };
  }

  /** Stores an attempt, writes its outcome back, and sends what it teaches through the gate. */
  async record(task: unknown, attempt: Attempt = {}): Promise<Learning> {
    const { failure, reflection, executed = task, followed = [], own_strategies = [] } = attempt;
    const hidden = this.#hidden(task, executed);
    const hide = (_key: string, value: unknown): unknown =>
      typeof value === "string" ? hideValues(value, hidden) : value;
    return this.#memory.call("task_record", {
      ...this.#place(attempt.session_id),
      task: readTask(task, this.#options).view,
      failure: failure && { ...failure, error: hideEchoes(failure.error, hidden) },
      reflection: reflection && JSON.parse(JSON.stringify(reflection, hide)),
      followed: [...followed],
      own_strategies: [...own_strategies],
      pause_ms: this.#options.pause_ms,
    });
  }

  /** Notes that a pause held a task back. A pause that has held back enough runs lets the next one through. */
  async skip(task: unknown, lesson_id: string, session_id?: string): Promise<{ warnings?: Warning[] }> {
    const { view } = readTask(task, this.#options);
    return this.#memory.call("task_record", {
      ...this.#place(session_id),
      task: view,
      skipped_by: lesson_id,
    });
  }

  #hidden(...tasks: unknown[]): string[] {
    return [...new Set(tasks)].flatMap((task) => readTask(task, this.#options).hidden);
  }

  #place(session: string | undefined): Workplace & { session_id: string } {
    const { project, cwd, environment, user_id, agent_id, session_id } = this.#options;
    return {
      project,
      cwd,
      environment,
      user_id,
      agent_id,
      session_id: session ?? session_id ?? newId("ses"),
    };
  }
}
