import { generateText, stepCountIs, tool } from "ai";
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
  return new MockLanguageModelV3({
    async doGenerate() {
      const [toolName, input] = calls.shift() ?? [];
      const call = {
        type: "tool-call",
        toolCallId: `c${calls.length}`,
        toolName,
        input: JSON.stringify(input),
      };
      return {
        content: [toolName ? call : { type: "text", text: "Done." }],
        finishReason: { unified: toolName ? "tool-calls" : "stop", raw: undefined },
        usage: { inputTokens: {}, outputTokens: {} },
        warnings: [],
      } as never;
    },
  });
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
