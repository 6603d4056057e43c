import { z } from "zod";
import { parseInput } from "../core/parse-input.ts";
import type { Lesson } from "../core/records/lesson.ts";
import { type Cause, type Strategy, type TaskFailure, taskFailureSchema } from "../core/records/task.ts";
import { ownerFields, placeFields } from "../operations/fields.ts";
import type { BankOptions, ReasoningBank } from "./reasoning-bank.ts";

type Awaitable<T> = T | Promise<T>;

/** A failure as a `reflect` function gets it. `message` has no secret in it, and `error` is what was thrown. */
export interface Setback<Task> extends Omit<TaskFailure, "error"> {
  task: Task;
  error: unknown;
  message: string;
}

/**
 * Either one of the causes that the rules know, which they then handle as their own, or a root cause and a
 * strategy in your words, which wait for a maintainer.
 */
export type Insight =
  | { cause: Cause; param?: string; retry_after_ms?: number }
  | { root_cause: string; strategy: string | Strategy; param?: string; lifetime_ms?: number };

/** Carries out a strategy of your own: it changes the task, skips it, or prepares for it and returns nothing. */
export type StrategyHandler<Task> = (
  task: Task,
  strategy: Strategy,
  lesson: Lesson,
  // biome-ignore lint/suspicious/noConfusingVoidType: a handler may be written with no return statement
) => Awaitable<{ task?: Task; skip?: boolean } | undefined | void>;

export type Bank = Pick<ReasoningBank, "consult" | "diagnose" | "record">;

export interface AgentOptions<Task, Result> extends Omit<BankOptions, "now"> {
  /** Does the work. It has failed if it throws, or returns an HTTP response (any client's) with a status of 400 or more. */
  execute(task: Task): Awaitable<Result>;
  /** Gives a fresh value for a parameter that a lesson says to replace. */
  refresh?: ((param: string, task: Task) => unknown) | undefined;
  /** Extends the built-in reflection. Return nothing to leave a failure to it. */
  reflect?: ((setback: Setback<Task>) => Awaitable<Insight | undefined>) | undefined;
  strategies?: Record<string, StrategyHandler<Task>> | undefined;
  /** How many more times one `run` may execute the task. The default is 0. */
  retries?: number | undefined;
  /** The longest wait before a retry. The default is 30 s. */
  max_wait_ms?: number | undefined;
  /** Another store for the loop's lessons. */
  bank?: Bank | undefined;
}

const callback = z.custom((value) => typeof value === "function", "expected a function");
const names = z.array(z.string().min(1)).optional();

const optionsSchema = z.strictObject({
  ...ownerFields,
  ...placeFields,
  execute: callback,
  refresh: callback.optional(),
  reflect: callback.optional(),
  strategies: z.record(z.string(), callback).optional(),
  retries: z.int().min(0).max(100).optional(),
  max_wait_ms: z.number().min(0).optional(),
  bank: z.object({ consult: callback, diagnose: callback, record: callback }).optional(),
  name: z.string().min(1).max(200).optional(),
  pause_ms: taskFailureSchema.shape.retry_after_ms,
  identify: names,
  secrets: names,
  volatile: names,
} satisfies Record<keyof AgentOptions<unknown, unknown>, z.ZodType>);

/** Throws `invalid_input` for an unknown or mistyped option. */
export function checkAgentOptions(options: unknown): void {
  parseInput(optionsSchema, options ?? {}, "options for agent()");
}
