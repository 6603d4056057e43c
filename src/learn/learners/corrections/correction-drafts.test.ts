import { expect, it } from "vitest";
import { openContext, openMemory } from "../../../../test/support/open-memory.ts";
import { propose } from "../../../gate/propose/propose.ts";
import { resolveProject } from "../../../memory/projects/resolve-project.ts";
import { appendMemories } from "../../../memory/retain/append-memories.ts";
import { correctionDrafts } from "./correction-drafts.ts";

it("drafts a person's correction until the gate has it, and joins a repeat to the same lesson", async () => {
  const context = await openContext();
  const project_id = (await resolveProject(context, { name: "shop" }, "write"))?.id ?? null;
  const hear = (session_id: string, text: string, origin: "person" | "model" = "person") =>
    appendMemories(context, [{ kind: "episode", text, origin, session_id, project_id }]);
  const proposeAll = async () =>
    Promise.all((await correctionDrafts(context, project_id)).map((draft) => propose(context, draft)));
  await hear("s1", "No, use pnpm here, never npm.");
  await hear("s1", "Always use tabs.", "model");

  expect(await correctionDrafts(context, project_id)).toHaveLength(1);
  expect(await proposeAll()).toMatchObject([
    { created: true, lesson: { kind: "rule", status: "candidate", body: "Use pnpm here, never npm." } },
  ]);
  expect(await proposeAll()).toEqual([]);

  await hear("s2", "use PNPM here, never npm!");
  const [repeat] = await proposeAll();
  expect([repeat?.created, repeat?.lesson.evidence.length]).toEqual([false, 2]);
});

it("keeps one user's correction from the others", async () => {
  const memory = await openMemory({ project: "shop" });
  const text = "Always answer me in Portuguese";
  await memory.retain({ text, user_id: "ana", session_id: "s1" });

  expect((await memory.memoryConsolidate({})).created).toEqual([]);
  expect((await memory.playbookRecall({ query: text })).pending).toEqual([]);
});
