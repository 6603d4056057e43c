import { setTimeout as sleep } from "node:timers/promises";
import { z } from "zod";
import { type Clock, SECOND } from "../core/clock.ts";
import { isBadInput, messageOf, type Warning } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { parseInput } from "../core/parse-input.ts";
import type { Lesson } from "../core/records/lesson.ts";
import { isReleased } from "../core/records/stored-lesson.ts";
import {
  isPassing,
  isPause,
  type Reflection,
  reflectionSchema,
  type TaskFailure,
  taskFailureSchema,
} from "../core/records/task.ts";
import { type AgentOptions, type Bank, checkAgentOptions } from "./agent-options.ts";
import { applyStrategies, type Plan, REFRESH_UNCHANGED, refreshMissing } from "./apply-strategies.ts";
import type { Caller } from "./caller.ts";
import { plainData } from "./parameters.ts";
import { errorInResponse } from "./read-error.ts";
import { ReasoningBank } from "./reasoning-bank.ts";

const FIRST_RETRY_WAIT_MS = 250;
const LONGEST_WAIT_MS = 30 * SECOND;

export interface Agent<Task, Result> {
  /** Plans, executes, reflects and memorises. Neither the task's failure nor the memory's makes it reject. */
  run(task: Task): Promise<RunResult<Result>>;
  /** What `run` would do. It calls `refresh` and your strategies to find out, executes nothing and records nothing. */
  plan(task: Task): Promise<Plan<Task>>;
}

interface Run<Task> {
  task: Task;
  /** The task as the bank is told of it. */
  filed: unknown;
  session_id: string;
  warnings: Warning[];
}

export function createAgent<Task, Result>(
  memory: Caller,
  options: AgentOptions<Task, Result>,
  now: Clock,
  pause: (ms: number) => Promise<unknown> = sleep,
): Agent<Task, Result> {
  checkAgentOptions(options);
  const { bank = new ReasoningBank(memory, { ...options, now }), retries = 0 } = options;

  async function run(task: Task): Promise<RunResult<Result>> {
    const current: Run<Task> = {
      task,
      filed: asItStands(task),
      session_id: options.session_id ?? newId("ses"),
      warnings: [],
    };
    let next: Plan<Task> | undefined = await planFor(current, await lessonsFor(current));
    let ending: Ending<Result> = skipped(next);
    if (next.skip) await noteSkip(current, ending.lesson);
    let attempts = 0;
    while (next && !next.skip) {
      ending = await attempt(current, next);
      attempts++;
      next =
        ending.failure && attempts <= retries
          ? await planRetry(current, next, ending.failure, attempts)
          : undefined;
    }
    const { failure, ...outcome } = ending;
    // A task that came with a good key needed no other.
    const warnings = current.warnings.filter(({ code }) => failure || code !== REFRESH_UNCHANGED);
    return { ...outcome, attempts, ...withWarnings(warnings) };
  }

  /** `execute` may write into its task, and the lesson must be about the task that was given. */
  function asItStands(task: Task): unknown {
    return bank instanceof ReasoningBank ? plainData(task) : task;
  }

  async function noteSkip({ filed, session_id, warnings }: Run<Task>, pause?: Lesson): Promise<void> {
    if (pause && bank instanceof ReasoningBank)
      await despiteTrouble(warnings, "The skip was not recorded", () =>
        bank.skip(filed, pause.id, session_id),
      );
  }

  async function plan(task: Task): Promise<Plan<Task>> {
    const { lessons, warnings = [] } = await bank.consult(task, options.session_id);
    const planned = await applyStrategies(task, lessons, options);
    return { ...planned, ...withWarnings([...warnings, ...(planned.warnings ?? [])]) };
  }

  async function attempt(current: Run<Task>, planned: Plan<Task>): Promise<Ending<Result>> {
    const { filed: task, session_id, warnings } = current;
    const outcome = await execute(options, planned.task);
    const verdict =
      "error" in outcome
        ? await reflectOn(bank, options, { task, plan: planned, error: outcome.error })
        : undefined;
    if (verdict?.warning) warnings.push(verdict.warning);
    const learning = await despiteTrouble(warnings, "The attempt was not recorded", () =>
      bank.record(task, {
        ...{ session_id, failure: verdict?.failure, reflection: verdict?.reflection, executed: planned.task },
        followed: planned.followed.map(({ id }) => id),
        own_strategies: Object.keys(options.strategies ?? {}),
      }),
    );
    const [learned] = learning?.learned ?? [];
    if (verdict) return { ...outcome, ...failed(verdict.failure, learning?.learned ?? [], options) };
    const lesson = learning?.followed[0] ?? planned.followed[0];
    return {
      status: "succeeded",
      ...outcome,
      ...(lesson && { lesson }),
      ...(learned && { playbook: learned }),
    };
  }

  /** A retry needs a reason to end otherwise: time for a passing cause, or a strategy that wasn't tried yet. */
  async function planRetry(
    current: Run<Task>,
    last: Plan<Task>,
    { cause, retry_after_ms }: TaskFailure,
    attempts: number,
  ): Promise<Plan<Task> | undefined> {
    if (isPassing(cause) || retry_after_ms !== undefined) {
      const wait = retry_after_ms ?? FIRST_RETRY_WAIT_MS * 2 ** (attempts - 1);
      return wait > (options.max_wait_ms ?? LONGEST_WAIT_MS) ? undefined : pause(wait).then(() => last);
    }
    const lessons = (await lessonsFor(current)).filter(({ strategy }) => !isPause(strategy?.name));
    const isNew = ({ id }: Lesson): boolean => !last.lessons.some((known) => known.id === id);
    const planned = lessons.some(isNew) ? await planFor(current, lessons) : undefined;
    return planned?.followed.some(isNew) ? planned : undefined;
  }

  async function lessonsFor({ filed, session_id, warnings }: Run<Task>): Promise<Lesson[]> {
    const consult = (): ReturnType<typeof bank.consult> => bank.consult(filed, session_id);
    return (await despiteTrouble(warnings, "No lessons were consulted", consult, true))?.lessons ?? [];
  }

  async function planFor({ task, warnings }: Run<Task>, lessons: Lesson[]): Promise<Plan<Task>> {
    const planned = await applyStrategies(task, lessons, options);
    warnings.push(...(planned.warnings ?? []));
    return planned;
  }

  return { run, plan };
}

async function execute<Task, Result>(
  options: AgentOptions<Task, Result>,
  task: Task,
): Promise<{ result?: Result; error?: unknown }> {
  try {
    const result = await options.execute(task);
    const error = await errorInResponse(result);
    return error ? { result, error } : { result };
  } catch (error) {
    return { error };
  }
}

/** Trouble with the memory becomes a warning. Misuse still throws, as long as nothing has been executed. */
async function despiteTrouble<Answer extends { warnings?: Warning[] }>(
  warnings: Warning[],
  loss: string,
  ask: () => Promise<Answer>,
  refusesMisuse = false,
): Promise<Answer | undefined> {
  try {
    const answer = await ask();
    warnings.push(...(answer.warnings ?? []));
    return answer;
  } catch (error) {
    if (refusesMisuse && isBadInput(error)) throw error;
    warnings.push({ code: "memory_unavailable", message: `${loss}: ${messageOf(error)}` });
    return undefined;
  }
}

function withWarnings(warnings: readonly Warning[]): { warnings?: Warning[] } {
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  return distinct.size > 0 ? { warnings: [...distinct.values()] } : {};
}

const SUBJECT = "answer from reflect";
const { root_cause, strategy, lifetime_ms } = reflectionSchema.shape;
/** A cause serves unreviewed, so nothing in it may be free text. */
const causeSchema = taskFailureSchema.omit({ error: true }).extend({
  param: z.string().max(200).regex(/^\S+$/, "must be a parameter's name").optional(),
});
const strategySchema = z.object({
  root_cause: root_cause.default("The agent's reflect function named no cause."),
  strategy: z.union([z.string().min(1), strategy]),
  param: z.string().optional(),
  lifetime_ms,
});

interface Verdict {
  failure: TaskFailure;
  reflection?: Reflection;
  warning?: Warning;
}

/** The rules' view of a failure, as far as the agent's `reflect` function doesn't know better. It never throws. */
async function reflectOn<Task>(
  bank: Bank,
  { reflect }: Pick<AgentOptions<Task, unknown>, "reflect">,
  attempt: { task: unknown; plan: Plan<Task>; error: unknown },
): Promise<Verdict> {
  const { task, plan, error } = attempt;
  const hints = { executed: plan.task, replaced: plan.lessons.map((each) => `${each.strategy?.param}`) };
  let failure: TaskFailure = { error: "An error that could not be read", cause: "unknown" };
  try {
    failure = bank.diagnose(task, error, hints);
    const insight = await reflect?.({ ...failure, task: plan.task, error, message: failure.error });
    if (!insight) return { failure };
    if ("strategy" in insight) return { failure, reflection: readReflection(insight) };
    const known = parseInput(causeSchema, insight, SUBJECT);
    return { failure: { ...bank.diagnose(task, error, { ...hints, cause: known.cause }), ...known } };
  } catch (trouble) {
    const message = `Reflection stopped short: ${messageOf(trouble)}`;
    return { failure, warning: { code: "reflection_failed", message } };
  }
}

function readReflection(insight: unknown): Reflection {
  const { strategy: given, param, ...rest } = parseInput(strategySchema, insight, SUBJECT);
  const named = typeof given === "string" ? { name: given } : given;
  const whole = { ...(param !== undefined && { param }), ...named };
  if (whole.name === "replace_param" && whole.param === undefined) {
    throw new Error("replace_param needs the name of a parameter as param.");
  }
  return { ...rest, strategy: whole };
}

export interface RunResult<Result> {
  status: "succeeded" | "failed" | "skipped";
  /** What `execute` returned, also when that was a failed response. */
  result?: Result;
  /** What `execute` threw, untouched. */
  error?: unknown;
  /** Why it failed or was skipped, with no secret in it. */
  reason?: string;
  /** Until when the task will be skipped, at the latest. */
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
type Ending<Result> = Omit<RunResult<Result>, "attempts" | "warnings"> & { failure?: TaskFailure };

function skipped({ reason, retry_at, followed }: Plan<unknown>): Ending<never> {
  return { status: "skipped", reason, retry_at, lesson: followed.at(-1) };
}

function failed(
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
