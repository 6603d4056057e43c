import { messageOf, type Warning } from "../core/errors.ts";
import type { Lesson } from "../core/records/lesson.ts";
import { changedValue, paramChangeSchema, SET_PARAM } from "../core/records/param-change.ts";
import { isPause } from "../core/records/task.ts";
import type { AgentOptions } from "./agent-options.ts";
import { type Parameter, parametersOf, partsOf, withValue } from "./parameters.ts";

export const REFRESH_UNCHANGED = "refresh_unchanged";

/** What `run` would do. */
export interface Plan<Task> {
  /** The task as it would be executed. */
  task: Task;
  skip: boolean;
  /** The released strategies that apply, newest first. */
  lessons: Lesson[];
  /** Those among them that decide this plan. */
  followed: Lesson[];
  reason?: string;
  /** When a skipped task will be tried again. */
  retry_at?: string;
  warnings?: Warning[];
}

type Means<Task> = Pick<AgentOptions<Task, unknown>, "refresh" | "strategies">;

/**
 * The newest strategy that can be carried out wins. Changes of different parameters don't contradict each
 * other, so they win together. One that can't be carried out is warned of, and the task goes ahead without it.
 */
export async function applyStrategies<Task>(
  task: Task,
  lessons: Lesson[],
  means: Means<Task>,
): Promise<Plan<Task>> {
  let plan: Plan<Task> = { task, skip: false, lessons, followed: [] };
  const warnings: Warning[] = [];
  for (const lesson of lessons) {
    if (plan.skip || !plan.followed.every((other) => goTogether(lesson, other))) continue;
    const change = await carryOut(plan.task, lesson, means).catch((error) => ({
      code: "strategy_failed",
      message: `${lesson.strategy?.name} could not be carried out: ${messageOf(error)}`,
    }));
    if (change === undefined) continue;
    if ("code" in change) warnings.push(change);
    else plan = { ...plan, ...change, followed: [...plan.followed, lesson] };
  }
  return { ...plan, ...(warnings.length > 0 && { warnings }) };
}

function goTogether({ strategy: one }: Lesson, { strategy: other }: Lesson): boolean {
  const changesParam = (name?: string): boolean => name === "replace_param" || name === SET_PARAM;
  return changesParam(one?.name) && changesParam(other?.name) && other?.param !== one?.param;
}

async function carryOut<Task>(
  task: Task,
  lesson: Lesson,
  { refresh, strategies = {} }: Means<Task>,
): Promise<Partial<Plan<Task>> | Warning | undefined> {
  const { strategy = { name: "" } } = lesson;
  const handler = Object.hasOwn(strategies, strategy.name) ? strategies[strategy.name] : undefined;
  if (handler) {
    const change = await handler(task, strategy, lesson);
    return change?.skip ? skipFor(lesson) : { task: change?.task ?? task };
  }
  if (isPause(strategy.name)) return skipFor(lesson);
  if (strategy.name === SET_PARAM) return setParam(task, strategy);
  if (strategy.name !== "replace_param") {
    const message = `${lesson.id} calls for ${strategy.name}, which is not among this agent's strategies.`;
    return { code: "strategy_unknown", message };
  }
  return replace(task, String(strategy.param), refresh);
}

/** The value that the task already has is no replacement, so its refusal can't count against the lesson. */
async function replace<Task>(
  task: Task,
  param: string,
  refresh: Means<Task>["refresh"],
): Promise<{ task: Task } | Warning> {
  if (!refresh) return refreshMissing(param);
  const standing = parameterNamed(task, param);
  const value = await refresh(param, task);
  if (value === undefined || value === null || value === "") {
    return { code: "strategy_failed", message: `refresh gave no value for ${param}.` };
  }
  if (value === standing?.value) {
    return { code: REFRESH_UNCHANGED, message: `refresh gave the value that ${param} already had.` };
  }
  return { task: withValue(task, standing?.path ?? param.split("."), value) };
}

/** Undefined for a task that needs no change, so that its outcome is neither to the lesson's credit nor against it. */
function setParam<Task>(task: Task, strategy: unknown): { task: Task } | undefined {
  const change = paramChangeSchema.parse(strategy);
  const standing = parameterNamed(task, change.param);
  const value = changedValue(change, standing?.value);
  return standing && value !== standing.value ? { task: withValue(task, standing.path, value) } : undefined;
}

function parameterNamed(task: unknown, param: string): Parameter | undefined {
  return parametersOf(task)
    .flatMap((each) => [each, ...partsOf(each)])
    .find(({ name }) => name === param);
}

export function refreshMissing(param: string): Warning {
  return {
    code: "refresh_missing",
    message: `${param} needs a fresh value, and the agent has no refresh function to get one from.`,
  };
}

function skipFor({ id, root_cause, symptom, expires_at }: Lesson): Omit<Partial<Plan<never>>, "task"> {
  const until = expires_at === null ? "" : ` until ${expires_at}`;
  return {
    skip: true,
    reason: `${root_cause} ${id} holds the task back${until}. It failed with: ${symptom}`,
    ...(expires_at !== null && { retry_at: expires_at }),
  };
}
