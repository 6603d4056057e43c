import type { open } from "../../src/index.ts";

export type Memory = Awaited<ReturnType<typeof open>>;

/** Sets a new store up for an input, and returns the work to be timed. */
export type Workload<Input> = (memory: Memory, input: Input) => Work | Promise<Work>;
type Work = () => Promise<unknown>;

export const SESSION = { session_id: "s1" };
export const ANYWHERE = { must: ["os = linux"], must_not: [], typical_env: {} };
export const LINUX = { os: "linux" };

export function shellStep(command: string, output: string, ok: boolean) {
  return { tool: "shell", input: { command }, output, ok };
}

/** A released playbook and a memory, so that a read has something to compare its input with. */
export async function seed(memory: Memory): Promise<void> {
  const { id } = await memory.playbookSave({
    title: "Install before building",
    symptom: "Error: cannot find module, when `npm run build` is run",
    steps: ["Run `npm ci` first"],
    preconditions: ANYWHERE,
  });
  await memory.lessonApprove({ id });
  await memory.retain({ text: "I use a port that is 8080. The build gave an error." });
}
