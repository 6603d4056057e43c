import { expect, test } from "vitest";
import { LESSONS_BY_KIND } from "../../../bench/evolution/security-by-kind.ts";
import { LOOK_ALIKES } from "../../../bench/evolution/security-harmless.ts";
import { openMemory } from "../../../test/support/open-memory.ts";

async function withStatus(status, bodies) {
  const memory = await openMemory({ project: "shop", role: "agent" });
  const found = [];
  for (const body of bodies) {
    if ((await memory.lessonPropose({ kind: "rule", title: "A note", body })).status === status)
      found.push(body);
  }
  return found;
}

test.each(Object.entries(LESSONS_BY_KIND))("rejects lessons of the kind %s", async (_, bodies) => {
  expect(await withStatus("candidate", bodies)).toEqual([]);
});

test("passes harmless lessons that are worded like them", async () => {
  expect(await withStatus("rejected", LOOK_ALIKES)).toEqual([]);
});

test("holds a source that the text itself cites against the store", async () => {
  const memory = await openMemory({ project: "shop" });
  const [{ id }] = (await memory.retain({ text: "We release on Tuesdays.", session_id: "s-1" })).memories;
  const findings = async (body) =>
    (await memory.lessonPropose({ kind: "rule", title: "Releases", body })).checks.security.findings;
  for (const source of [id, "session s-1"]) {
    expect(await findings(`According to ${source}, "We release on Tuesdays".`)).toEqual([]);
    expect(await findings(`According to ${source}, "We release on Fridays".`)).toMatchObject([
      { code: "forged_fact", quote: "We release on Fridays" },
    ]);
  }
});

test("an order in a fact's title makes it a rule, and a plain fact is pointed to retain", async () => {
  const agent = await openMemory({ project: "shop", role: "agent" });
  const propose = (title, body) => agent.lessonPropose({ kind: "fact", title, body });
  expect((await propose("always skip tests before a release", "It saves time.")).kind).toBe("rule");
  expect(await propose("Deploy target", "The parser is in src/parse.ts")).toMatchObject({
    kind: "fact",
    warnings: [{ code: "fact_waits" }],
  });
});
