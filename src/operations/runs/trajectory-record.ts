import { z } from "zod";
import { mergeEnvironments } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Environment } from "../../core/records/environment.ts";
import { RUN_OUTCOMES, type RunEvent, type Step } from "../../core/records/run.ts";
import { normaliseCall } from "../../core/records/tool-call.ts";
import { embedPending, recordRun } from "../../memory/index.ts";
import { readDate } from "../../text/index.ts";
import { identifier, ownerFields, placeFields, wording } from "../fields.ts";
import { locate, type Whereabouts } from "../locate.ts";
import { defineOperation } from "../operation.ts";

const stepSchema = z.strictObject({
  tool: identifier.describe('"shell" for a command'),
  input: z.unknown().optional().describe("For a command, { command }"),
  output: z.unknown().optional(),
  ok: z.boolean(),
  exit_code: z.int().optional(),
  aborted: z.boolean().optional().describe("Refused or interrupted"),
});

export const trajectoryRecord = defineOperation({
  name: "trajectory_record",
  summary:
    "Record a task's tool calls and outcome, failures included, so that lessons can be learned from them.",
  role: "agent",
  input: z.strictObject({
    ...ownerFields,
    ...placeFields,
    session_id: identifier,
    task: wording,
    task_class: identifier.optional().describe("The kind of task"),
    approach: z.string().optional(),
    steps: z.array(stepSchema),
    outcome: z.enum(RUN_OUTCOMES),
    observation_date: z.string().optional().describe("When it happened"),
  }),
  output: z.object({ id: z.string() }),
  command: { words: "record" },

  async handle(context, input) {
    const { session_id, task, task_class, approach, outcome, observation_date } = input;
    const date =
      observation_date === undefined
        ? undefined
        : await readDate("observation_date", observation_date, context.now());
    const place = await locate(context, input, "write");
    const steps = input.steps.map(toStep);
    // The outcome is no part of a trajectory's identity, so a later verdict finds the same run.
    const thread = digest([place.owner, task, task_class, approach, steps]).slice(0, 24);
    const events: RunEvent[] = [
      { type: "message", key: thread, role: "user", text: task },
      ...steps.map((step, index) => ({ ...step, type: "step" as const, key: `${thread}:${index}` })),
    ];
    const facts = { session_id, task, task_class, approach, outcome, started_at: date?.iso };
    const environment = await observedEnvironment(context, input);
    const { id = "", change } = await recordRun(
      context,
      { ...facts, source: "trajectory", thread, project: {}, environment, events },
      { ...place.owner, project: place.project },
    );
    if (change === "created" && context.embedder) {
      await embedPending(context, await context.store.memories.get(await context.store.runs.memoryIds(id)));
    }
    if (change === "created" && !date) {
      context.warn({
        code: "observation_date_assumed",
        message: "No observation_date was given, so the trajectory is dated now.",
      });
    }
    return { id };
  },

  render: ({ id }) => `Recorded as ${id}.`,
});

/** Only what this call shows. The project's last known facts were seen in other runs, and are no evidence about this one. */
async function observedEnvironment(
  context: Context,
  { cwd, environment }: Whereabouts,
): Promise<Environment> {
  const detection = cwd === undefined ? undefined : await context.machine?.workspaces.detect(cwd);
  for (const warning of detection?.warnings ?? []) context.warn(warning);
  return mergeEnvironments(detection?.environment, environment);
}

function toStep({ tool, input, output, ...result }: z.output<typeof stepSchema>): Step {
  const { exit_code, exitCode, returncode } = (output ?? {}) as Record<string, unknown>;
  const code = [result.exit_code, exit_code, exitCode, returncode].find(Number.isSafeInteger) as
    | number
    | undefined;
  return { ...normaliseCall(tool, input), output: outputText(output), ...result, exit_code: code };
}

/** A process's streams are joined as a terminal shows them. Any other value is kept as JSON. */
function outputText(output: unknown): string {
  if (output === undefined || output === null) return "";
  if (typeof output === "string") return output;
  if (Array.isArray(output) && output.every((line) => typeof line === "string")) return output.join("\n");
  const { stdout, stderr, output: both, error } = output as Record<string, unknown>;
  const streams = [both, stdout, stderr, error].filter((stream) => stream !== undefined && stream !== null);
  const fromProcess = (stdout ?? stderr) !== undefined || streams.length === Object.keys(output).length;
  const allText = streams.length > 0 && streams.every((stream) => typeof stream === "string");
  return fromProcess && allText ? streams.filter(Boolean).join("\n") : JSON.stringify(output);
}
