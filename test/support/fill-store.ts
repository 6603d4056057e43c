import type { Embedder } from "../../src/core/ports/model.ts";
import type { Operations } from "../../src/sdk/bind-operations.ts";
import { ON_DOM, XPATH } from "./lessons.ts";
import { fails, works } from "./record-sessions.ts";

/** Counts letters, so that texts with much the same words are close. */
export const LETTER_EMBEDDER: Embedder = {
  name: "letters",
  embed: async (texts) =>
    texts.map((text) => [..."abcdefghijklmnopqrstuvwxyz"].map((letter) => text.split(letter).length - 1)),
};

/** Gives the project "shop" some of every kind of record, with `mark` in their texts. Returns their ids. */
export async function fillStore(memory: Operations, mark = "plain") {
  const project = "shop";
  const session_id = `talk-${mark}`;
  const said = await memory.retain({
    project,
    session_id,
    user_id: `user-${mark}`,
    observation_date: "2025-02-01T10:00:00Z",
    idempotency_key: "first",
    messages: [
      { role: "user", content: `The API port is 8080. We still need to rotate the ${mark} certificate.` },
      { role: "assistant", content: `I decided to keep the ${mark} queue in Redis.` },
    ],
  });
  const owner = { project, session_id, user_id: `user-${mark}` };
  await memory.sessionSummarize(owner);
  await memory.retain({ ...owner, text: `We decided to cache ${mark} prices.` });
  await memory.retain({ ...owner, text: "The API port is 9090.", observation_date: "2025-03-01T10:00:00Z" });
  await memory.sessionSummarize(owner);
  const mistaken = await memory.retain({ project, text: `A mistaken ${mark} note` });
  await memory.retract({ id: mistaken.memories[0]?.id });
  const change = await memory.codeChangeRecord({
    project,
    files: ["src/cart.ts"],
    intent: `Round ${mark} totals`,
  });

  for (const day of [1, 2, 3]) {
    await memory.trajectoryRecord({
      project,
      session_id: `run-${mark}-${day}`,
      task: `Test the ${mark} cart`,
      steps: [fails("python -m pytest", "bash: python: command not found"), works("python3 -m pytest")],
      outcome: "succeeded",
      observation_date: `2025-04-0${day}T10:00:00Z`,
    });
  }
  await memory.memoryConsolidate({ project });

  const reviewed = { override: true, reason: "The only maintainer" };
  const { id } = await memory.playbookSave({ project, ...XPATH, title: `Locate ${mark} elements by XPath` });
  await memory.lessonApprove({ id, ...reviewed });
  await memory.lessonEdit({ id, steps: [`Copy the ${mark} XPath`] });
  await memory.lessonApprove({ id, version: 2, ...reviewed });
  await memory.lessonPromote({ id, force: true, reason: "Known to work" });
  const { receipt } = await memory.playbookRecall({ project, ...ON_DOM, session_id: `use-${mark}` });
  await memory.outcomeReport({ receipt, outcome: "succeeded", followed: true, note: `${mark} worked` });
  const open = await memory.playbookRecall({ project, ...ON_DOM, session_id: `later-${mark}` });
  const candidate = await memory.lessonPropose({
    project,
    kind: "rule",
    title: `Lint ${mark} code`,
    body: "Lint first.",
  });

  return {
    ...owner,
    memory: said.memories[0]?.id,
    fact: said.facts[0]?.id,
    change: change.id,
    openItem: (await memory.openItemList(owner)).items[0]?.id,
    project_id: (await memory.projectList()).projects[0]?.id,
    lesson: id,
    candidate: candidate.id,
    receipt: open.receipt,
  };
}

/** All that a maintainer can read of what `fillStore` wrote. */
export async function readStore(memory: Operations, mark = "plain") {
  const project = "shop";
  const talk = { project, session_id: `talk-${mark}`, user_id: `user-${mark}` };
  const { lessons } = await memory.lessonList({ project });
  const memories = [];
  for (let cursor: string | null | undefined; cursor !== null; ) {
    const page = await memory.memoryList({ project, limit: 100, cursor });
    memories.push(...page.memories);
    cursor = page.next_cursor;
  }
  return {
    memories,
    lessons: await Promise.all(lessons.map(({ id }) => memory.lessonGet({ id }))),
    audit: await memory.auditLog(),
    projects: await memory.projectList(),
    recalled: await memory.recall({ project, query: "API port certificate cart" }),
    facts: await memory.factHistory({ ...talk, entity: "API" }),
    summary: await memory.summaryGet(talk),
    sessions: (await memory.sessionList({ project })).sessions,
    openItems: await memory.openItemList(talk),
    history: await memory.codeArchaeology({ project, file: "src/cart.ts" }),
  };
}
