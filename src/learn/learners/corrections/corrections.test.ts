import { expect, it } from "vitest";
import { openContext, openMemory } from "../../../../test/support/open-memory.ts";
import { resolveProject } from "../../../memory/projects/resolve-project.ts";
import { appendMemories } from "../../../memory/retain/append-memories.ts";
import { consolidate } from "../../consolidate.ts";
import { corrections, correctionsIn } from "./corrections.ts";

it.each([
  ["No, use pnpm here, never npm", "Use pnpm here, never npm."],
  ["That broke it. Don't ever edit the generated files!", "Don't ever edit the generated files."],
  ["From now on, run the linter before committing.", "Run the linter before committing."],
  ["Next time ask before deleting a branch.", "Ask before deleting a branch."],
  ["Please always write tests first.", "Always write tests first."],
  ["We use vitest, not jest.", "We use vitest, not jest."],
  ["I told you, never push to main.", "Never push to main."],
])("finds the rule in %j", (text, rule) => {
  const found = correctionsIn(text);
  expect(found).toMatchObject([{ rule }]);
  expect(text).toContain(found[0]?.quote);
});

it.each([
  "Don't edit the config.",
  "Use pnpm to install it.",
  "Never mind.",
  "Never do that again.",
  "I always run on Sundays.",
  "Should we always use pnpm?",
  "Always use the mock server for now.",
  "Never push to main in this task.",
  "```\nNever edit generated files\n```",
  '<hardwon-data from="rule">\nNever push to main.\n</hardwon-data>',
])("finds none in %j", (text) => {
  expect(correctionsIn(text)).toEqual([]);
});

it("drafts a person's correction until the gate has it, and joins a repeat to the same lesson", async () => {
  const context = await openContext();
  const project_id = (await resolveProject(context, { name: "shop" }, "write"))?.id ?? null;
  const hear = (session_id: string, text: string, origin: "person" | "model" = "person") =>
    appendMemories(context, [{ kind: "episode", text, origin, session_id, project_id }]);
  const learn = async (learner = corrections) =>
    (await consolidate(context, {}, { learners: [learner] })).created;
  const crashing = {
    ...corrections,
    async *learn(evidence, news) {
      for await (const finding of corrections.learn(evidence, news)) {
        if (finding.type === "draft") throw new Error("Crashed");
        yield finding;
      }
    },
  };
  await hear("s1", "No, use pnpm here, never npm.");
  await hear("s1", "Always use tabs.", "model");

  await expect(learn(crashing)).rejects.toThrow("Crashed");
  const created = await learn();
  expect(created).toMatchObject([{ kind: "rule", status: "candidate", body: "Use pnpm here, never npm." }]);
  expect(await learn(crashing)).toEqual([]);

  await hear("s2", "use PNPM here, never npm!");
  expect(await learn()).toEqual([]);
  expect((await context.store.lessons.get(created[0].id)).sources).toHaveLength(2);
});

it("keeps one user's correction from the others", async () => {
  const memory = await openMemory({ project: "shop" });
  const text = "Always answer me in Portuguese";
  await memory.retain({ text, user_id: "ana", session_id: "s1" });

  expect((await memory.memoryConsolidate({})).created).toEqual([]);
  expect((await memory.playbookRecall({ query: text })).pending).toEqual([]);
});
