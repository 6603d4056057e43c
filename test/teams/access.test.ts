import { expect, test } from "vitest";
import { hasRole, ROLES } from "../../src/core/actor.ts";
import { OPERATIONS } from "../../src/operations/catalogue.ts";
import { fillStore } from "../support/fill-store.ts";
import { startTeam } from "../support/start-team.ts";
import { generatedInputs } from "./generated-inputs.ts";

const MARK = "crimson";

/** A server whose tenant "red" has some of everything, and a call to each operation for each way to point at it. */
async function filledTeam() {
  const team = await startTeam();
  const owner = await team.member({ tenant: "red" });
  const ids = await fillStore(owner.memory, MARK);
  const calls = OPERATIONS.flatMap((operation) =>
    generatedInputs(operation, ids).map((input) => ({ operation, input })),
  );

  async function rowsOfRed() {
    const rows = [];
    await team.backend.database.dumpTenant("red", async (batch) => void rows.push(batch));
    return rows;
  }

  const idsOfRed = JSON.stringify(await rowsOfRed()).match(/\b(?:mem|les|run|prj|rcp)_\w{20,}/g);
  const secrets = [MARK, ...new Set(idsOfRed)];

  /** Red's words and ids in an answer, other than those that the caller sent and so may hear back. */
  async function leaksIn(response: Response) {
    const sent = Object.values(ids);
    const answer = sent.reduce((text, id) => text.replaceAll(id, ""), await response.text());
    return secrets.filter((secret) => answer.includes(secret));
  }

  return { ...team, owner, calls, rowsOfRed, leaksIn };
}

test("every operation refuses a caller with no token or too low a role, and changes nothing", async () => {
  const { url, member, calls, rowsOfRed, leaksIn } = await filledTeam();
  const members = await Promise.all(ROLES.map(async (role) => ({ role, ...(await member({ role })) })));
  const before = await rowsOfRed();

  for (const { operation, input } of calls) {
    const { name } = operation;
    const anonymous = await fetch(`${url}/api/${name}`, { method: "POST", body: JSON.stringify(input) });
    expect([name, anonymous.status, await leaksIn(anonymous)]).toEqual([name, 401, []]);
    for (const { role, post } of members.filter(({ role }) => !hasRole({ name: "", role }, operation.role))) {
      const refused = await post(name, input);
      expect([name, role, refused.status, await leaksIn(refused)]).toEqual([name, role, 403, []]);
    }
  }

  expect(await rowsOfRed()).toEqual(before);
});

test("no operation, in any role, shows or changes a record by another tenant's ids", async () => {
  const { member, owner, calls, rowsOfRed, leaksIn } = await filledTeam();
  const before = await rowsOfRed();
  const reached = new Set<string>();

  for (const role of ROLES) {
    const { post } = await member({ tenant: "blue", role });
    for (const { operation, input } of calls.filter(({ operation }) =>
      hasRole({ name: "", role }, operation.role),
    )) {
      const response = await post(operation.name, input);
      const call = `${role} ${operation.name} ${JSON.stringify(input)}`;
      expect([call, await leaksIn(response)]).toEqual([call, []]);
      expect(response.status, call).not.toBe(500);
      if (response.status === 200 || response.status === 404) reached.add(operation.name);
    }
  }

  expect(await rowsOfRed()).toEqual(before);
  // The calls are no empty gestures: they get past validation, and with red's own token they do show and change things.
  const unreached = OPERATIONS.map(({ name }) => name).filter((name) => !reached.has(name));
  expect(unreached.length, unreached.join()).toBeLessThan(OPERATIONS.length / 10);
  const showing = new Set<string>();
  for (const { operation, input } of calls.filter(({ operation }) => operation.role === "reader")) {
    if ((await leaksIn(await owner.post(operation.name, input))).length > 0) showing.add(operation.name);
  }
  expect([...showing]).toEqual(
    expect.arrayContaining(["recall", "memory_get", "lesson_get", "summary_get", "fact_history"]),
  );
  expect(await rowsOfRed()).not.toEqual(before);
});
