import { ANYWHERE, LINUX, type Memory, SESSION, seed, shellStep, type Workload } from "./workload.ts";

/** The longest symptom or step that a lesson may have. */
const LESSON_FIELD = 20_000;

function afterSeeding(read: (memory: Memory, text: string) => Promise<unknown>): Workload<string> {
  return async (memory, text) => {
    await seed(memory);
    return () => read(memory, text);
  };
}

/** Two sessions in which a call fails and another mends it, which is what learning looks for. */
async function recordAndLearn(memory: Memory, command: string, output: string): Promise<void> {
  for (const session_id of ["s1", "s2"]) {
    const steps = [shellStep(command, output, false), shellStep(`${command} --force`, "done", true)];
    await memory.trajectoryRecord({ session_id, task: "Build it", steps, outcome: "succeeded" });
  }
  await memory.memoryConsolidate();
  await memory.sessionSummarize(SESSION);
}

/** Each field that takes free text, with the operations that later read what it stored. */
export const TEXT_WORKLOADS: Record<string, Workload<string>> = {
  "retain: text, then recall": (memory, text) => async () => {
    await memory.retain({ text });
    await memory.recall({ query: "error port use" });
  },
  "retain: messages, then summarise and consolidate": (memory, content) => async () => {
    const messages = ["user", "assistant", "user"].map((role) => ({ role, content }));
    await memory.retain({ messages, ...SESSION });
    await memory.sessionSummarize(SESSION);
    await memory.memoryConsolidate();
  },
  "add_memory: a metadata key and value": (memory, text) => () =>
    memory.addMemory({ text: "A note", user_id: "u1", metadata: { [text]: text } }),
  "memory_revise: text": async (memory, text) => {
    const { memories } = await memory.retain({ text: "The port is 80." });
    return () => memory.memoryRevise({ id: memories[0]?.id ?? "", text });
  },
  "memory_import: text": (memory, text) => () =>
    memory.memoryImport({ memories: [{ text }], source: "mem0" }),
  "recall: query": afterSeeding((memory, query) => memory.recall({ query })),
  "conflict_resolve: text": afterSeeding((memory, text) => memory.conflictResolve({ text })),
  "trajectory_record: output, then learn": (memory, output) => () =>
    recordAndLearn(memory, "npm run build", output),
  "trajectory_record: command, then learn": (memory, text) => () =>
    recordAndLearn(memory, `npm run ${text}`, "npm error Missing script"),
  "trajectory_record: task and approach, then learn": (memory, text) => async () => {
    await memory.trajectoryRecord({ ...SESSION, task: text, approach: text, steps: [], outcome: "failed" });
    await memory.memoryConsolidate();
  },
  "playbook_save: symptom and step": (memory, text) => {
    const part = `${text.slice(0, Math.min(text.length / 5, LESSON_FIELD) - 1)}x`;
    return () =>
      memory.playbookSave({ title: "A title", symptom: part, steps: [part], preconditions: ANYWHERE });
  },
  "lesson_propose: body": (memory, body) => () =>
    memory.lessonPropose({ kind: "rule", title: "A rule", body }),
  "playbook_recall: query": afterSeeding((memory, query) =>
    memory.playbookRecall({ query, environment: LINUX }),
  ),
  "playbook_recall: an environment key and value": afterSeeding((memory, text) =>
    memory.playbookRecall({
      query: "cannot find module",
      environment: { os: text, project: text, [text]: 1 },
    }),
  ),
  "action_check: command": afterSeeding((memory, command) =>
    memory.actionCheck({ tool: "shell", input: { command }, environment: LINUX }),
  ),
  "briefing: query": afterSeeding((memory, query) => memory.briefing({ query, environment: LINUX })),
  "advise: error": afterSeeding((memory, error) =>
    memory.call("advise", {
      ...SESSION,
      moment: "after_call",
      tool: "shell",
      output: error,
      ok: false,
      dry_run: true,
      environment: LINUX,
    }),
  ),
  "diagnose: query and expected": afterSeeding((memory, text) =>
    memory.diagnose({ query: text, expected: text }),
  ),
  "code_change_record: intent, then code_archaeology": (memory, intent) => async () => {
    await memory.codeChangeRecord({ files: ["a.ts"], intent });
    await memory.codeArchaeology({ file: "a.ts" });
  },
  "task_record: error": (memory, error) => {
    const digest = "0".repeat(32);
    const task = { name: "sync", target: digest, exact: digest, identity: {}, parameters: {} };
    return () => memory.call("task_record", { ...SESSION, task, failure: { error, cause: "unknown" } });
  },
};
