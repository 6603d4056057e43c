import { MINUTE, SECOND } from "../../../core/clock.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import { describeChange, paramChangeSchema } from "../../../core/records/param-change.ts";
import {
  type Cause,
  isPause,
  type Pause,
  type Reflection,
  type Strategy,
  type TaskFailure,
  type TaskView,
} from "../../../core/records/task.ts";
import { excerpt } from "../../../core/wording.ts";
import { describeTask, kindOfTask, type Occasion, type Scope, taskConditions } from "../../../gate/index.ts";
import { reviewText } from "../../../screening/index.ts";

const LONGEST_SYMPTOM = 300;

const FIRST_PAUSE_MS: Record<Pause, number> = {
  skip_task: 10 * MINUTE,
  log_and_skip: 5 * MINUTE,
  retry_after: MINUTE,
};

const PAUSE_TITLES: Record<Pause, string> = {
  skip_task: "Pause",
  log_and_skip: "Hold off repeating",
  retry_after: "Wait before retrying",
};

const BUILT_IN: Record<Cause, { root_cause: string; pause: Pause }> = {
  credentials: { root_cause: "The credentials have expired or were refused.", pause: "log_and_skip" },
  unreachable: { root_cause: "The host is unreachable or out of service.", pause: "skip_task" },
  rate_limited: { root_cause: "The service's rate limit was reached.", pause: "retry_after" },
  timed_out: { root_cause: "The call timed out.", pause: "retry_after" },
  unknown: { root_cause: "The cause is unknown.", pause: "log_and_skip" },
};

/** What the rules make of a failure. Refused credentials that the task doesn't carry can't be replaced. */
export function builtInReflection({ cause, param, retry_after_ms }: TaskFailure): Reflection {
  const { root_cause, pause } = BUILT_IN[cause];
  if (cause === "credentials" && param !== undefined) {
    return { root_cause, strategy: { name: "replace_param", param } };
  }
  if (retry_after_ms === undefined) return { root_cause, strategy: { name: pause } };
  return { root_cause, strategy: { name: "retry_after", seconds: Math.ceil(retry_after_ms / SECOND) } };
}

/** The lesson that holds a reflection. `pause_ms` takes the place of a pause's usual first length. */
export function draftStrategy(
  { task, project }: Occasion,
  { error }: TaskFailure,
  { root_cause, strategy, lifetime_ms }: Reflection,
  pause_ms?: number,
): LessonContent {
  const lifetime = lifetime_ms ?? lifetimeOf(strategy, pause_ms);
  return {
    kind: "taboo",
    title: titleOf(strategy, task),
    symptom: symptomOf(error),
    root_cause,
    steps: [stepOf(strategy)],
    strategy,
    preconditions: taskConditions(task, scopeOf(strategy.name), project.name),
    // The loop chooses it by its conditions, so it speaks against no tool call.
    trigger: { calls: [], signatures: [] },
    ...(lifetime !== undefined && { lifetime_ms: lifetime }),
  };
}

/** Names the one lesson that the rules keep for a task and a strategy. */
export function strategyKey(task: TaskView, { name, param }: Strategy): string {
  return ["task", task[scopeOf(name)], name, param].filter(Boolean).join(":");
}

export function stepOf(strategy: Strategy): string {
  const { name, param } = strategy;
  const change = paramChangeSchema.safeParse(strategy).data;
  if (change) return `${describeChange(change)}.`;
  if (name === "replace_param") return `Get a fresh value for the parameter ${param}.`;
  return isPause(name) ? "Leave the task alone for a while." : `Apply the strategy ${name}.`;
}

/** A task's values are anyone's words, so they are left out where the sentence would read as an order. */
function titleOf(strategy: Strategy, task: TaskView): string {
  const { name, param } = strategy;
  const change = paramChangeSchema.safeParse(strategy).data;
  const own = name === "replace_param" ? `Refresh ${param} for` : `Apply ${name} to`;
  const action = isPause(name) ? PAUSE_TITLES[name] : change ? `${describeChange(change)} for` : own;
  const title = `${action} ${describeTask(task)}`;
  return reviewText(title).length === 0 ? title : `${action} ${kindOfTask(task)}`;
}

/** The other side words the error. It must neither reach an agent as an order nor get the lesson rejected. */
function symptomOf(error: string): string {
  const symptom = excerpt(error, LONGEST_SYMPTOM);
  return reviewText(symptom).length === 0 ? symptom : "An error whose words the security check withheld.";
}

export function scopeOf(strategy: string): Scope {
  return strategy === "log_and_skip" ? "exact" : "target";
}

function lifetimeOf({ name, seconds }: Strategy, pause_ms: number | undefined): number | undefined {
  if (!isPause(name)) return undefined;
  return typeof seconds === "number" ? seconds * SECOND : (pause_ms ?? FIRST_PAUSE_MS[name]);
}
