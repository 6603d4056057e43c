import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { startTeam } from "../../../../test/support/start-team.ts";

// The client reads this once, as it loads, and would otherwise report to its makers' analytics.
process.env.MEM0_TELEMETRY = "false";
const { MemoryClient } = await import("mem0ai");

async function team() {
  const { url, member } = await startTeam();
  const clientFor = async (request = {}) =>
    new MemoryClient({ apiKey: (await member(request)).token, host: url });
  const client = await clientFor();
  const add = async (content: string, options = {}) =>
    (await client.add([{ role: "user", content }], { userId: "u1", ...options })).results[0].id;
  return { url, member, client, clientFor, add };
}

const texts = ({ results }) => results.map(({ memory }) => memory);
const mine = { filters: { user_id: "u1" } };

describe("mem0's JavaScript client", () => {
  test("adds, searches, updates under the same id, sees the history and deletes", async () => {
    const { client, add, member } = await team();
    await client.ping();
    const id = await add("The API port is 8080.", { metadata: { team: "ops" }, runId: "r1" });
    await add("The API port is 7070.", { userId: "u2" });
    expect((await client.search("api port", mine)).results).toMatchObject([
      { id, runId: "r1", metadata: { team: "ops" } },
    ]);

    await client.update(id, { text: "The API port is 9090." });
    await client.update(id, { metadata: { team: "web" } });

    const updated = { id, memory: "The API port is 9090.", metadata: { team: "web" } };
    expect(await client.get(id)).toMatchObject(updated);
    expect((await client.search("api port", { filters: { userId: "u1" } })).results).toMatchObject([updated]);
    expect((await client.getAll(mine)).results).toMatchObject([updated]);
    expect(
      JSON.stringify(await (await member()).memory.recall({ query: "port", kinds: ["fact"] })),
    ).not.toContain("8080");
    expect((await client.history(id)).slice(0, 2)).toMatchObject([
      { event: "ADD", newMemory: "The API port is 8080." },
      { event: "UPDATE", oldMemory: "The API port is 8080.", newMemory: "The API port is 9090." },
    ]);

    await client.delete(id);
    await expect(client.get(id)).rejects.toThrow("deleted");
    expect(texts(await client.search("api port", mine))).toEqual([]);
    const history = await client.history(id);
    expect(history.at(-1).event).toBe("DELETE");
    expect(JSON.stringify(history)).not.toContain("port");
  });

  test("latest_only drops a replaced fact, and keeps the rest of its message", async () => {
    const { client, add } = await team();
    await add("I live in Austin. I'm allergic to peanuts.");
    await add("I moved to Denver.");
    expect(texts(await client.getAll({ ...mine, latestOnly: true }))).toEqual([
      "I moved to Denver.",
      "… I'm allergic to peanuts.",
    ]);
  });

  test("pages and filters", async () => {
    const { client, add } = await team();
    await add("note a", { timestamp: 1_700_000_000, metadata: { size: 1 } });
    await add("note b", { timestamp: 1_750_000_000, metadata: { size: 2 }, agentId: "bot" });
    const last = await add("note c", { appId: "shop" });
    await add("note d", { userId: "u2" });

    expect(await client.getAll({ ...mine, page: 2, pageSize: 2 })).toMatchObject({
      count: 3,
      next: null,
      results: [{ memory: "note a" }],
    });
    for (const [filters, expected] of [
      [{ AND: [{ user_id: "u1" }, { created_at: { gte: "2025-01-01", lt: "2025-12-01" } }] }, "b"],
      [{ OR: [{ user_id: "u2" }, { agent_id: "*" }] }, "bd"],
      [{ user_id: { in: ["u1"] }, NOT: [{ metadata: { size: 1 } }] }, "bc"],
      [{ app_id: "shop", keywords: { icontains: "NOTE" }, memory_ids: [last] }, "c"],
    ]) {
      const wanted = [...expected].map((letter) => `note ${letter}`);
      expect(texts(await client.getAll({ filters })).sort()).toEqual(wanted);
      expect(texts(await client.search("note", { filters, topK: 2 })).sort()).toEqual(wanted);
    }

    await client.batchDelete([last]);
    await client.deleteUsers({ userId: "u2" });
    await client.deleteAll({ agentId: "bot" });
    expect(texts(await client.getAll({ filters: { user_id: "*" } }))).toEqual(["note a"]);
  });

  test("only a maintainer of the same tenant updates or deletes", async () => {
    const { client, clientFor, add } = await team();
    const id = await add("a note");
    const [agent, stranger] = [await clientFor({ role: "agent" }), await clientFor({ tenant: "blue" })];

    await expect(agent.update(id, { text: "changed" })).rejects.toThrow("maintainer");
    await expect(agent.delete(id)).rejects.toThrow("maintainer");
    await expect(agent.deleteAll({ userId: "u1" })).rejects.toThrow("maintainer");
    await expect(stranger.delete(id)).rejects.toThrow("no memory");
    expect(await client.history(id)).toHaveLength(1);
  });

  test("is told what is not supported", async () => {
    const { client, add } = await team();
    await expect(add("a note", { expirationDate: "2030-01-01" })).rejects.toThrow(
      "does not support mem0's option expiration_date",
    );
    await expect(client.getAll({ filters: { categories: { in: ["food"] } } })).rejects.toThrow(
      "a filter on categories",
    );
    await expect(client.users()).rejects.toThrow("does not support");
    await expect(client.deleteAll()).rejects.toThrow("names no owner");
  });
});

const PYTHON_PROGRAM = `
import json, os
from mem0 import MemoryClient
client = MemoryClient(api_key=os.environ["TOKEN"], host=os.environ["HOST"])
mine = {"user_id": "u1"}
id = client.add([{"role": "user", "content": "I like green tea"}], user_id="u1")["results"][0]["id"]
client.update(id, text="I like black tea")
seen = [client.get(id), *client.search("tea", filters=mine)["results"], *client.get_all(filters=mine, page=1, page_size=5)["results"]]
events = [each["event"] for each in client.history(id)]
client.delete(id)
print(json.dumps([[each["memory"] for each in seen], events, client.get_all(filters=mine)["count"]]))
`;

// .ci/run points MEM0_PYTHON at an interpreter that has the mem0ai package.
test.skipIf(!process.env.MEM0_PYTHON)(
  "mem0's Python client adds, updates, reads and deletes (needs MEM0_PYTHON)",
  async () => {
    const { url, member } = await team();
    const env = { ...process.env, HOST: url, TOKEN: (await member()).token };
    const { stdout } = await promisify(execFile)(`${process.env.MEM0_PYTHON}`, ["-c", PYTHON_PROGRAM], {
      env,
    });
    expect(JSON.parse(stdout)).toEqual([Array(3).fill("I like black tea"), ["ADD", "UPDATE"], 0]);
  },
);

test("an update leaves created_at as it was, in searches and in filters", async () => {
  const { send } = await (await startTeam()).member();
  const ask = async (path: string, body: object, method = "POST") =>
    (await send(path, { method, body: JSON.stringify(body) })).json();
  const added = await ask("/v3/memories/add/", {
    messages: "green tea",
    user_id: "u",
    timestamp: 1_700_000_000,
  });
  await ask(`/v1/memories/${added.results[0].id}/`, { text: "black tea" }, "PUT");

  const filters = { user_id: "u", created_at: { lt: "2024-01-01" } };
  const results = [{ memory: "black tea", created_at: "2023-11-14T22:13:20.000Z" }];
  expect(await ask("/v3/memories/", { filters })).toMatchObject({ results });
  expect(await ask("/v3/memories/search/", { query: "tea", filters })).toMatchObject({ results });
});
