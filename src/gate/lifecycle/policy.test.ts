import { expect, test } from "vitest";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";

test("a caller can tighten the stored policy, and never loosen it", async () => {
  const [solo, team] = [`${temporaryFolder()}/a.db`, `${temporaryFolder()}/b.db`];
  await openMemory({ db: solo });
  await openMemory({ db: team, policy: "team" });

  expect((await openContext({ db: solo, policy: "team" })).policy).toBe("team");
  expect((await openContext({ db: solo, settings: { policy: "team" } })).policy).toBe("team");
  expect((await openContext({ db: solo })).policy).toBe("solo");
  expect((await openContext({ db: team, policy: "solo", settings: { policy: "solo" } })).policy).toBe("team");
});

test("only a maintainer changes the stored policy", async () => {
  const db = `${temporaryFolder()}/store.db`;
  const change = { policy: "solo", reason: "working alone again" };
  const agent = await openMemory({ db, policy: "team", role: "agent" });
  await expect(agent.policySet(change)).rejects.toMatchObject({ code: "forbidden" });

  await (await openMemory({ db })).policySet(change);
  expect((await openContext({ db })).policy).toBe("solo");
});
