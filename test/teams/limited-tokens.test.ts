import { expect, test } from "vitest";
import { OPERATIONS } from "../../src/operations/catalogue.ts";
import { fillStore, readStore } from "../support/fill-store.ts";
import { startTeam } from "../support/start-team.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";
import { generatedInputs } from "./generated-inputs.ts";

const MARK = "crimson";

/** A tenant whose project "shop" has some of everything, and a maintainer who is limited to "depot". */
async function twoProjects() {
  const { member } = await startTeam();
  const whole = (await member()).memory;
  const ids = await fillStore(whole, MARK);
  const limited = await member({ projects: ["depot"] });
  await limited.memory.retain({ text: "The depot opens at six." });
  return { whole, ids, limited };
}

test("no operation shows or changes another project's records", async () => {
  const { whole, ids, limited } = await twoProjects();
  const shop = async () => ({ ...(await readStore(whole, MARK)), audit: undefined, projects: undefined });
  const before = await shop();

  const leaks = [];
  for (const operation of OPERATIONS) {
    for (const input of generatedInputs(operation, ids)) {
      const response = await limited.post(operation.name, input);
      const answer = Object.values(ids).reduce((text, id) => text.replaceAll(id, ""), await response.text());
      if (answer.includes(MARK) || response.status === 500) leaks.push([operation.name, input]);
    }
  }

  expect(leaks).toEqual([]);
  expect(await shop()).toEqual(before);
});

test("another project's id is refused at any depth", async () => {
  const { ids, limited } = await twoProjects();
  const delivering = (delivery: object) => ({
    session_id: "mine",
    source: "test",
    deliveries: [
      {
        ...{ occasion: "prompt", items: [], omitted: 0, offers: [], query: "", blocked: [], environment: {} },
        ...{ receipt: "mine", at: "2025-01-01T00:00:00.000Z", ...delivery },
      },
    ],
  });
  const citing = (source: object) => ({ ...XPATH_PLAYBOOK, evidence: [source] });

  for (const [operation, input] of [
    ["session_record", delivering({ items: [{ kind: "lesson", id: ids.candidate }] })],
    ["session_record", delivering({ items: [{ kind: "lesson", id: ids.memory }] })],
    ["session_record", delivering({ receipt: ids.receipt })],
    ["playbook_save", citing({ session_id: ids.session_id })],
    ["playbook_save", citing({ session_id: "mine", memory_id: ids.memory })],
  ]) {
    expect((await limited.post(operation, input)).status, JSON.stringify(input)).toBe(404);
  }
  expect((await limited.post("session_record", delivering({}))).status).toBe(200);
});

test("it can read and report on a shared lesson, but not share, edit or evaluate one", async () => {
  const { member } = await startTeam();
  const [whole, limited] = [(await member()).memory, (await member({ projects: ["depot"] })).memory];
  const { id } = await whole.playbookSave(XPATH_PLAYBOOK);
  await whole.lessonApprove({ id, override: true, reason: "The only maintainer" });
  const own = await limited.playbookSave({ ...XPATH_PLAYBOOK, title: "The depot's own" });

  expect((await limited.lessonGet({ id })).project).toBeNull();
  expect((await limited.playbookSave({ id, outcome: "succeeded" })).uses).toBe(1);
  await expect(limited.lessonShare({ id: own.id })).rejects.toMatchObject({ code: "forbidden" });
  await expect(limited.playbookSave({ id, steps: ["Give up"] })).rejects.toMatchObject({ code: "not_found" });
  await expect(limited.lessonEvaluate({ id })).rejects.toMatchObject({ code: "not_found" });
});

test("mem0's app_id is held to the token's projects, and an id says which of them is meant", async () => {
  const { member } = await startTeam();
  const [one, two] = [await member({ projects: ["depot"] }), await member({ projects: ["depot", "mill"] })];
  const adding = (app_id: string) => ({
    method: "POST",
    body: JSON.stringify({ messages: [{ role: "user", content: "I like rye" }], app_id }),
  });

  expect((await one.send("/v3/memories/add/", adding("mill"))).status).toBe(403);
  const { results } = await (await two.send("/v3/memories/add/", adding("mill"))).json();
  const path = `/v1/memories/${results[0].id}/`;
  const update = { method: "PUT", body: JSON.stringify({ text: "I like spelt" }) };

  for (const request of [{}, update, { method: "DELETE" }]) {
    expect((await one.send(path, request)).status).toBe(404);
    expect((await two.send(path, request)).status).toBe(200);
  }
});
