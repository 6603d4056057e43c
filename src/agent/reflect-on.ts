import { z } from "zod";
import { messageOf, type Warning } from "../core/errors.ts";
import { parseInput } from "../core/parse-input.ts";
import {
  type Reflection,
  reflectionSchema,
  type TaskFailure,
  taskFailureSchema,
} from "../core/records/task.ts";
import type { AgentOptions, Bank } from "./agent-options.ts";
import type { Plan } from "./apply-strategies.ts";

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

export interface Verdict {
  failure: TaskFailure;
  reflection?: Reflection;
  warning?: Warning;
}

/** The rules' view of a failure, as far as the agent's `reflect` function doesn't know better. It never throws. */
export async function reflectOn<Task>(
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
