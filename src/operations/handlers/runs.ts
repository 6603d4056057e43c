import type { z } from "zod";
import { mergeEnvironments } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { Environment } from "../../core/records/environment.ts";
import { type RunEvent, recordedCall, type Step } from "../../core/records/run.ts";
import { mergeShownFolders } from "../../learn/index.ts";
import {
  applyVerdicts,
  chooseTranscripts,
  embedPending,
  importTranscripts,
  recordRun,
  recordSpans,
} from "../../memory/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { readDate } from "../../text/index.ts";
import type { Handler } from "../catalogue.ts";
import type { stepSchema } from "../contracts/runs.ts";
import { locate, type Whereabouts } from "../locate.ts";

export const runRecord: Handler<"run_record"> = async (
  context,
  { project: name, user_id, agent_id, ...run },
) => {
  const { project } = await locate(context, { project: maskDeep(name) }, "write");
  // An agent's token could otherwise rewrite what others recorded, and so withdraw their lessons.
  const corrects = context.actor.role === "maintainer";
  return recordRun(context, { ...run, project: {} }, { project, user_id, agent_id, corrects });
};

export const traceRecord: Handler<"trace_record"> = async (
  context,
  { user_id = context.actor.user, ...batch },
) => ({
  recordings: await recordSpans(context, { ...batch, user_id }),
});

export const trajectoryRecord: Handler<"trajectory_record"> = async (context, input) => {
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
    { ...place.owner, project: place.project, told_by_model: context.actor.role !== "maintainer" },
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
};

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
  return { ...recordedCall(tool, input), output: outputText(output), ...result, exit_code: code };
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

export const transcriptImport: Handler<"transcript_import"> = async (context, input) => {
  const chosen = await chooseTranscripts(machineOf(context).transcripts, input);
  const { project, owner } = await locate(context, input, chosen.files.length === 0 ? "read" : "write");
  const overrides = { ...owner, project: project ?? undefined };
  const { runIds, ...counts } = await importTranscripts(context, chosen, overrides);
  if (!project && counts.runs > 0) await mergeShownFolders(context);
  for (const warning of chosen.warnings()) context.warn(warning);
  const verdicts = chosen.verdicts ? await applyVerdicts(context, chosen.verdicts, runIds) : 0;
  if (counts.runs + counts.updated > 0) await embedPending(context);
  return { ...counts, verdicts };
};

function machineOf({ machine }: Context): Machine {
  if (machine) return machine;
  throw new HardwonError(
    "unavailable",
    "transcript_import reads files, which a server doesn't do for its callers.",
    "Run it on the computer that has the transcripts, or send each run with trajectory_record.",
  );
}
