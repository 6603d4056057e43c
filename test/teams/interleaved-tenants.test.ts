import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { LETTER_EMBEDDER } from "../support/fill-store.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startTeam } from "../support/start-team.ts";

const WRITES = 100;
const coloursIn = (value) => [...new Set(JSON.stringify(value).match(/crimson|cobalt/g))];

test("tenants that write at once, under the same names and keys, each see only their own", async () => {
  const model = scriptedModel(() => sleep(Math.random() * 20, { facts: [] }));
  const { member } = await startTeam({}, { model, embedder: LETTER_EMBEDDER });
  const owner = { project: "shop", user_id: "ada", session_id: "talk" };

  const tenants = await Promise.all(
    ["crimson", "cobalt"].map(async (colour) => {
      const { memory } = await member({ tenant: colour });
      const writes = Array.from({ length: WRITES }, async (_, n) => {
        await sleep(Math.random() * 500);
        const written = await memory.retain({
          ...owner,
          text: `Paint crate ${n} ${colour}`,
          idempotency_key: `${n}`,
        });
        // Reading in between makes the server catch up while the other tenant's writes are under way.
        expect(coloursIn(await memory.recall({ ...owner, query: "paint crate" }))).toEqual([colour]);
        return written.memories[0].id;
      });
      return { colour, memory, ids: await Promise.all(writes) };
    }),
  );

  for (const [index, { colour, memory, ids }] of tenants.entries()) {
    const { results } = await memory.recall({
      ...owner,
      query: "paint crate",
      kinds: ["episode"],
      limit: WRITES,
    });
    expect(results.map(({ id }) => id).sort()).toEqual(ids.toSorted());
    expect(coloursIn(results)).toEqual([colour]);
    expect((await memory.extractionStatus()).done).toBe(WRITES);
    expect((await memory.sessionList()).sessions.map(({ memories }) => memories)).toEqual([WRITES]);
    const id = tenants[1 - index].ids[0];
    await expect(memory.memoryGet({ id })).rejects.toMatchObject({ code: "not_found" });
  }
  const prompts = model.requests.map(coloursIn).filter((colours) => colours.length > 0);
  expect(prompts.map(({ length }) => length)).toEqual(Array(2 * WRITES).fill(1));
});
