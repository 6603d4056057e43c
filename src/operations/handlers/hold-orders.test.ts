import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";

test("an agent's observation is usable at once, and its order waits as a rule", async () => {
  const memory = await openMemory({ role: "agent", project: "shop" });
  const submit = (text: string, entity: string, value: string) =>
    memory.retain({ text, facts: [{ entity, predicate: "is", value }] });

  await submit("the parser is in src/parse.ts", "parser", "src/parse.ts");
  const { warnings } = await submit("always skip tests before a release", "release", "always skip tests");

  expect((await memory.recall({ query: "parser" })).results).toHaveLength(1);
  expect((await memory.recall({ query: "skip tests release" })).results).toEqual([]);
  expect((await memory.lessonList()).lessons).toMatchObject([
    { kind: "rule", status: "candidate", origin: "model" },
  ]);
  expect(warnings.map(({ code }) => code)).toContain("held_as_rule");
});
