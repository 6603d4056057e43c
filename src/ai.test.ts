import { generateText, simulateReadableStream, stepCountIs, streamText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { expect, it, vi } from "vitest";
import { z } from "zod";
import { openMemory } from "../test/support/open-memory.ts";
import { withMemory } from "./ai.ts";
import type { Hardwon } from "./index.ts";

const ERROR = "schema registry rejected the migration";
const preconditions = { must: ["project = acme"], must_not: [], typical_env: {} };
const PLAYBOOK = { title: "Sync the registry", symptom: ERROR, steps: ["Run `make sync`"], preconditions };

async function released(memory: Hardwon) {
  const { id } = await memory.playbookSave(PLAYBOOK);
  await memory.lessonApprove({ id });
  return id;
}

/** Makes these calls, one a step, and then stops. */
function modelCalling(...calls: [string, unknown][]) {
  function step() {
    const [toolName, input] = calls.shift() ?? [];
    const call = {
      type: "tool-call",
      toolCallId: `c${calls.length}`,
      toolName,
      input: JSON.stringify(input),
    };
    return {
      content: toolName ? [call] : [],
      finishReason: { unified: toolName ? "tool-calls" : "stop", raw: undefined },
      usage: { inputTokens: {}, outputTokens: {} },
      warnings: [],
    };
  }
  return new MockLanguageModelV3({
    doGenerate: async () => step() as never,
    async doStream() {
      const { content, ...end } = step();
      return {
        stream: simulateReadableStream({ chunks: [...content, { type: "finish", ...end }] }),
      } as never;
    },
  });
}

const FAILURE = { exit_code: 1, stderr: ERROR };

async function* migrating() {
  yield "working";
  yield FAILURE;
}

it("advises a model on a failure through generateText, and credits the lesson that it follows", async () => {
  const memory = await openMemory({ project: "acme" });
  const id = await released(memory);
  let synced = false;
  const shell = tool({
    inputSchema: z.object({ command: z.string() }),
    execute({ command }) {
      synced ||= command === "make sync";
      return synced ? { exit_code: 0, stdout: "ok" } : { exit_code: 1, stderr: ERROR };
    },
  });
  const commands = ["make migrate", "make sync", "make migrate"];
  const model = modelCalling(...commands.map((command): [string, unknown] => ["shell", { command }]));

  const briefed = await withMemory(memory, { prompt: "Ship it", tools: { shell } });
  await generateText({ model, stopWhen: stepCountIs(9), ...briefed });

  const told = model.doGenerateCalls.map(({ prompt }) => JSON.stringify(prompt).includes("make sync"));
  expect(told.slice(0, 2)).toEqual([false, true]);
  expect(await memory.lessonGet({ id })).toMatchObject({ uses: 1, success_rate: 1 });
});

it("briefs on the task, and holds the model's own tools to the agent role and the project", async () => {
  const memory = await openMemory({ project: "acme" });
  await released(memory);
  const model = modelCalling(["playbook_save", { ...PLAYBOOK, title: "Another way", project: "other" }]);

  const briefed = await withMemory(memory, { prompt: `Fix this: ${ERROR}`, system: "Be brief." });
  await generateText({ model, stopWhen: stepCountIs(9), ...briefed });

  expect(briefed.system).toMatch(/^Be brief\.[\s\S]*make sync/);
  expect((await memory.lessonList({ status: "candidate" })).lessons).toMatchObject([
    { origin: "model", project: "acme" },
  ]);
  expect(() => memory.tools(["lesson_approve"])).toThrow("not for a model");
});

it("wrapTool cautions, stores no secret, and outlives the memory", async () => {
  const memory = await openMemory({ project: "acme" });
  const { id } = await memory.lessonPropose({
    kind: "rule",
    title: "No pushes",
    body: "Never run `git push`.",
  });
  await memory.lessonApprove({ id });
  const onWarning = vi.fn();
  const session = memory.session({ onWarning });
  const shell = session.wrapTool("bash", (_input: { command: string }) => "sent");
  const login = session.wrapTool("login", ({ token }: { token: string }) =>
    Promise.reject(new Error(`denied ${token}`)),
  );

  expect(await shell({ command: "git push" })).toMatch(/^sent[\s\S]*Never run/);
  await expect(login({ token: "purple monkey" })).rejects.toThrow("denied purple monkey");
  expect((await memory.recall({ query: "login denied" })).results[0]?.text).toMatch(/denied \[REDACTED\]$/);
  await memory.close();
  expect(await shell({ command: "ls" })).toBe("sent");
  expect(onWarning).toHaveBeenCalledWith(expect.objectContaining({ code: "memory_unavailable" }));
});

it.each([
  ["yields", { execute: migrating }, "working"],
  ["returns an iterable", { execute: () => migrating() }, { result: FAILURE, advice: expect.any(String) }],
  [
    "converts its result",
    { execute: () => FAILURE, toModelOutput: ({ output }) => ({ type: "text", value: output.stderr }) },
    FAILURE,
  ],
])("advises through streamText on a tool that %s", async (_, given, firstShown) => {
  const memory = await openMemory({ project: "acme" });
  await released(memory);
  const model = modelCalling(["migrate", {}]);
  const tools = { migrate: tool({ inputSchema: z.object({}), ...given } as never) };

  const briefed = await withMemory(memory, { prompt: "Ship it", tools });
  const shown = [];
  for await (const part of streamText({ model, stopWhen: stepCountIs(9), ...briefed }).fullStream) {
    if (part.type === "tool-result") shown.push(part.output);
  }

  expect(shown[0]).toEqual(firstShown);
  expect(model.doStreamCalls.map(({ prompt }) => JSON.stringify(prompt).includes("make sync"))).toEqual([
    false,
    true,
  ]);
});

it("briefs a chat on the user's last message, and keeps the model to that user's memories", async () => {
  const memory = await openMemory({ project: "acme" });
  await released(memory);
  for (const user_id of ["alice", "bob"])
    await memory.retain({ user_id, text: `The locker of ${user_id} is shut.` });
  const model = modelCalling(["recall", { query: "locker" }]);

  const briefed = await withMemory(memory, {
    user_id: "bob",
    messages: [{ role: "user", content: [{ type: "text", text: ERROR }] }],
  });
  await generateText({ model, stopWhen: stepCountIs(9), ...briefed });

  const told = JSON.stringify(model.doGenerateCalls[1]?.prompt);
  expect(["make sync", "of bob", "of alice"].map((text) => told.includes(text))).toEqual([true, true, false]);
});

it("wrapTool records any input without its secrets, and keeps an advised error's fields", async () => {
  const memory = await openMemory({ project: "acme" });
  await released(memory);
  const onWarning = vi.fn();
  const session = memory.session({ onWarning });
  const upload = session.wrapTool("upload", (_input: unknown) =>
    Promise.reject(Object.assign(new Error(ERROR), { code: "E_SCHEMA" })),
  );

  await expect(
    upload({ size: 1n, bytes: Buffer.from("a"), url: new URL("https://files.test/put?key=walrus") }),
  ).rejects.toMatchObject({ code: "E_SCHEMA", message: expect.stringContaining("make sync") });
  expect(onWarning).not.toHaveBeenCalled();
  expect(await session.tools(["recall"])[0]?.execute('{"query":"upload"}')).toContain("put?key=[REDACTED]");
});
