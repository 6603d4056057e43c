import { nameOf } from "./shapes.ts";
import { ANYWHERE, LINUX, type Memory, SESSION, seed, shellStep, type Workload } from "./workload.ts";

export interface ListWorkload {
  /** The smaller of the two numbers of items. */
  items: number;
  workload: Workload<number>;
}

function times<Item>(count: number, item: (index: number) => Item): Item[] {
  return Array.from({ length: count }, (_, index) => item(index));
}

function keyed<Value>(count: number, key: (index: number) => string, value: Value): Record<string, Value> {
  return Object.fromEntries(times(count, (at) => [key(at), value]));
}

function say(memory: Memory, count: number, content: (index: number) => string): Promise<unknown> {
  const messages = times(count, (at) => ({
    role: "user",
    content: content(at),
    observation_date: new Date(Date.UTC(2024, 0, 1, at)).toISOString(),
  }));
  return memory.retain({ messages, ...SESSION });
}

/** Reads of a store that holds so many statements. */
function afterSaying(content: (index: number) => string): Workload<number> {
  return (memory, count) => async () => {
    await say(memory, count, content);
    await memory.recall({ query: "api port likes" });
    await memory.factHistory({ entity: "api" });
    await memory.conflictResolve({ dry_run: false });
    await memory.memoryConsolidate();
  };
}

const TURNS: ((name: string) => [role: string, content: string])[] = [
  (name) => ["user", `Please fix the ${name} module. Never touch the ${name} schema.`],
  (name) => ["assistant", `I decided to use ${name} for the cache. TODO: add tests for ${name}.`],
  (name) => ["user", `No, don't use ${name}, use pnpm instead. We still need to document ${name}.`],
  (name) => ["assistant", `I added the tests, and wrote src/${name}.ts. The ${name} build failed.`],
];

function summarised(turn: (index: number) => [role: string, content: string]): Workload<number> {
  return (memory, count) => async () => {
    const messages = times(count, turn).map(([role, content]) => ({ role, content }));
    await memory.retain({ messages, ...SESSION });
    await memory.sessionSummarize(SESSION);
    await memory.openItemList();
    await memory.memoryConsolidate();
  };
}

function learned(step: (index: number) => ReturnType<typeof shellStep>): Workload<number> {
  return (memory, count) => async () => {
    const steps = times(count, step);
    await memory.trajectoryRecord({ ...SESSION, task: "Build it", steps, outcome: "succeeded" });
    await memory.memoryConsolidate();
    await memory.sessionSummarize(SESSION);
  };
}

function recalledWith(input: (count: number) => object): Workload<number> {
  return async (memory, count) => {
    await seed(memory);
    const given = { query: "cannot find module", environment: LINUX, ...input(count) };
    return () => memory.playbookRecall(given);
  };
}

function savedWith(must_not: (count: number) => string[]): Workload<number> {
  return (memory, count) => () =>
    memory.playbookSave({
      title: "A title",
      symptom: "A symptom",
      steps: ["A step"],
      preconditions: { ...ANYWHERE, must: ["dep.react matches >=0"], must_not: must_not(count) },
    });
}

/** Each field that takes a list, with the operations that later read what it stored. */
export const LIST_WORKLOADS: Record<string, ListWorkload> = {
  "retain: short messages": {
    items: 1000,
    workload: (memory, count) => () => say(memory, count, (at) => `ok ${nameOf(at)}`),
  },
  "retain: given facts": {
    items: 500,
    workload: (memory, count) => () =>
      memory.retain({
        text: "The inventory",
        facts: times(count, (at) => ({ entity: "api", predicate: "port", value: at })),
      }),
  },
  "retain: messages, each with a given fact": {
    items: 300,
    workload: (memory, count) => () =>
      memory.retain({
        messages: times(count, (at) => ({ role: "user", content: `About ${nameOf(at)} and ${at}` })),
        facts: times(count, (at) => ({ entity: nameOf(at), predicate: "port", value: at })),
      }),
  },
  "retain: metadata keys": {
    items: 5000,
    workload: (memory, count) => () => memory.retain({ text: "A note", metadata: keyed(count, nameOf, 1) }),
  },
  "one entity: a value that keeps changing, then audit": {
    items: 300,
    workload: afterSaying((at) => `The api port is now ${1000 + at}.`),
  },
  "one entity: one value said again, then audit": {
    items: 300,
    workload: afterSaying(() => "The api port is 8080."),
  },
  "one entity: values that all hold, then audit": {
    items: 300,
    workload: afterSaying((at) => `I like ${nameOf(at)}.`),
  },
  "conflict_resolve: statements in one text": {
    items: 200,
    workload: (memory, count) => () =>
      memory.conflictResolve({
        text: times(count, (at) => `The api port is now ${1000 + at}.`).join(" "),
        dry_run: false,
      }),
  },
  "a long conversation, then summarise": {
    items: 100,
    workload: summarised(
      (at) => TURNS[at % TURNS.length]?.(nameOf(Math.floor(at / TURNS.length))) ?? ["", ""],
    ),
  },
  "a long to-do list in one message, then summarise": {
    items: 200,
    workload: (memory, count) =>
      summarised(() => ["user", times(count, (at) => `TODO: test the ${nameOf(at)} module.`).join("\n")])(
        memory,
        2,
      ),
  },
  "a long run: one call that keeps failing, then learn": {
    items: 300,
    workload: learned(() => shellStep("npm run build", "npm error Missing script: build", false)),
  },
  "a long run: calls that all fail differently, then learn": {
    items: 300,
    workload: learned((at) => shellStep(`node ${nameOf(at)}.js`, `Error: ${nameOf(at)} is broken`, false)),
  },
  "a long run: failures and their fixes, then learn": {
    items: 300,
    workload: learned((at) =>
      at % 2 === 0
        ? shellStep(`python ${nameOf(at)}.py`, "bash: python: command not found", false)
        : shellStep(`python3 ${nameOf(at - 1)}.py`, "done", true),
    ),
  },
  "a long run: files written, then learn": {
    items: 300,
    workload: learned((at) => shellStep(`echo 1 > src/${nameOf(at)}.ts`, "", true)),
  },
  "a long run: tests that fail and edits, then learn": {
    items: 200,
    workload: learned((at) =>
      at % 2 === 0
        ? shellStep(`pytest tests/${nameOf(at)}.py`, `FAILED tests/${nameOf(at)}.py\n1 failed`, false)
        : shellStep(`sed -i s/a/b/ src/${nameOf(at)}.py`, "", true),
    ),
  },
  "many sessions with one error and its fix, then learn": {
    items: 15,
    workload: (memory, count) => async () => {
      const steps = [
        shellStep("python a.py", "bash: python: command not found", false),
        shellStep("python3 a.py", "done", true),
      ];
      for (const session_id of times(count, nameOf)) {
        await memory.trajectoryRecord({ session_id, task: "Run it", steps, outcome: "succeeded" });
      }
      await memory.memoryConsolidate();
    },
  },
  "retain: a system prompt's lines, and a reply to them": {
    items: 500,
    workload: (memory, count) => {
      const lines = (from: number): string =>
        times(count, (at) => `Ask ${nameOf(from + at)} about ${nameOf(from + at + count)}.`).join("\n");
      const messages = [
        { role: "system", content: lines(0) },
        { role: "assistant", content: lines(2 * count) },
      ];
      return () => memory.retain({ messages });
    },
  },
  "playbook_recall: environment keys": {
    items: 1000,
    workload: recalledWith((count) => ({ environment: keyed(count, (at) => `dep.${nameOf(at)}`, "1.0.0") })),
  },
  "playbook_recall: environment wildcards": {
    items: 1000,
    workload: async (memory, count) => {
      const known = keyed(count, (at) => `dep.${nameOf(at)}`, "1.0.0");
      await memory.trajectoryRecord({
        ...SESSION,
        task: "Build",
        steps: [],
        outcome: "failed",
        environment: known,
      });
      const environment = keyed(count, (at) => `${nameOf(at)}.*`, null);
      return recalledWith(() => ({ environment }))(memory, count);
    },
  },
  "playbook_recall: answers": {
    items: 1000,
    workload: recalledWith((count) => ({ confirm: keyed(count, nameOf, true) })),
  },
  "playbook_save: conditions on one key": {
    items: 10,
    workload: savedWith((count) => times(count, (at) => `dep.react matches ${at}.1 || ${at}.3`)),
  },
  "playbook_save: values in each of ten conditions": {
    items: 30,
    workload: savedWith((count) =>
      times(10, (row) => `dep.react in (${times(count, (at) => row * count + at).join(",")})`),
    ),
  },
  "playbook_save: steps": {
    items: 10,
    workload: (memory, count) => () =>
      memory.playbookSave({
        title: "A title",
        symptom: "A symptom",
        steps: times(count, (at) => `Run \`make ${nameOf(at)}\` and read what it prints`),
        preconditions: ANYWHERE,
      }),
  },
  "code_change_record: files, symbols and constraints": {
    items: 500,
    workload: (memory, count) => async () => {
      const names = times(count, nameOf);
      const files = names.map((name) => `src/${name}.ts`);
      await memory.codeChangeRecord({ files, symbols: names, constraints: names, intent: "Rename them all" });
      await memory.codeArchaeology({ file: files[0] });
    },
  },
  "memory_import: memories": {
    items: 100,
    workload: (memory, count) => () =>
      memory.memoryImport({
        memories: times(count, (at) => ({ text: `The api port is ${at}.` })),
        source: "mem0",
      }),
  },
  "lesson_import: lessons": {
    items: 20,
    workload: (memory, count) => () =>
      memory.lessonImport({
        lessons: times(count, (at) => ({
          kind: "rule",
          title: nameOf(at),
          body: `Test ${nameOf(at)} first.`,
        })),
      }),
  },
  "advise: edited files": {
    items: 500,
    workload: (memory, count) => () =>
      memory.call("advise", {
        ...SESSION,
        moment: "before_call",
        tool: "Edit",
        listener: { told: [], files: times(count, nameOf) },
        dry_run: true,
      }),
  },
};
