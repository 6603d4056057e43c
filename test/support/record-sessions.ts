import type { Environment } from "../../src/core/records/environment.ts";
import type { RunOutcome } from "../../src/core/records/run.ts";
import type { Hardwon } from "../../src/index.ts";

export interface ScriptedStep {
  tool: string;
  input: unknown;
  output: string;
  ok: boolean;
}

type Call = string | { tool: string; input: unknown };

/** A string is a shell command. */
export function asCall(call: Call): { tool: string; input: unknown } {
  return typeof call === "string" ? { tool: "shell", input: { command: call } } : call;
}

export function works(call: Call, output = "done"): ScriptedStep {
  return { ...asCall(call), output, ok: true };
}

export function fails(call: Call, output: string): ScriptedStep {
  return { ...asCall(call), output, ok: false };
}

let recorded = 0;

/** Records each list of steps as a session of its own, a minute after the one before. */
export async function recordSessions(
  memory: Hardwon,
  sessions: ScriptedStep[][],
  {
    project = "shop",
    environment,
    outcome = "unknown",
  }: { project?: string; environment?: Environment; outcome?: RunOutcome } = {},
): Promise<void> {
  for (const steps of sessions) {
    recorded++;
    await memory.call("trajectory_record", {
      project,
      environment,
      session_id: `session-${recorded}`,
      task: "Carry on with the work",
      steps,
      outcome,
      observation_date: new Date(Date.UTC(2025, 0, 1, 0, recorded)).toISOString(),
    });
  }
}
