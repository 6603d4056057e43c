import { z } from "zod";

const label = z.string().min(1).max(200);
const fingerprint = z.string().regex(/^[a-f\d]{32}$/, "must be 32 hex digits");
const milliseconds = z
  .number()
  .min(0)
  .max(366 * 24 * 60 * 60 * 1000);

/** The `source` of the runs that the agent loop records. */
export const LOOP_SOURCE = "agent-loop";

/** A task of the agent loop as the store sees it, with no secret left in it. */
export const taskViewSchema = z.object({
  name: label.describe("What kind of task it is"),
  target: fingerprint.describe("A digest of its identifying parameters"),
  exact: fingerprint.describe("A digest of all its parameters that are neither secret nor volatile"),
  identity: z.record(z.string(), z.string()).describe("Identifying parameters, for people to read"),
  parameters: z.record(z.string(), z.string()),
});

export type TaskView = z.infer<typeof taskViewSchema>;

const CAUSES = ["credentials", "unreachable", "rate_limited", "timed_out", "unknown"] as const;
export type Cause = (typeof CAUSES)[number];

/** Whether the cause goes away by itself. */
export function isPassing(cause: Cause): boolean {
  return cause !== "credentials" && cause !== "unknown";
}

export const taskFailureSchema = z.strictObject({
  error: z.string(),
  cause: z.enum(CAUSES),
  param: label.optional().describe("The parameter that holds the refused credential"),
  retry_after_ms: milliseconds.optional().describe("The wait that the other side asked for"),
});

export type TaskFailure = z.infer<typeof taskFailureSchema>;

/** A root cause and a strategy in someone's own words. */
export const reflectionSchema = z.strictObject({
  root_cause: z.string().min(1).max(2000),
  strategy: z.object({ name: label }).catchall(z.unknown()),
  lifetime_ms: milliseconds.optional(),
});

export type Reflection = z.infer<typeof reflectionSchema>;
export type Strategy = Reflection["strategy"];

/** The strategies that hold a task back until they lapse. */
export const PAUSES = ["skip_task", "retry_after", "log_and_skip"] as const;
export type Pause = (typeof PAUSES)[number];

export function isPause(name: string | undefined): name is Pause {
  return PAUSES.some((pause) => pause === name);
}
