import { once } from "node:events";
import { createServer } from "node:net";
import { inspect } from "node:util";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { cosine, quantise, unit } from "../../src/adapters/db/search/vector-math.ts";
import { open } from "../../src/index.ts";
import { appendMemories } from "../../src/memory/retain/append-memories.ts";
import { fillStore, LETTER_EMBEDDER } from "../support/fill-store.ts";
import { newPostgres } from "../support/new-store.ts";
import { openContext, openMemory } from "../support/open-memory.ts";
import { POSTGRES_SERVER, runSql } from "../support/postgres-server.ts";

const PASSWORD = ["hunter", "22"].join("");
const refusalOf = (db) => open({ db }).then(expect.unreachable, (error) => error);

async function tablesHolding(db, text) {
  const holding = [];
  for (const { tablename } of await runSql(
    db,
    "select tablename from pg_tables where schemaname = 'public'",
  )) {
    const rows = await runSql(db, `select from ${tablename} as row where cast(row as text) like $1`, [
      `%${text}%`,
    ]);
    if (rows.length > 0) holding.push(tablename);
  }
  return holding;
}

/** A server without TLS that answers each greeting with this error. Returns its host and port. */
async function refusingServer(state, message, greetings = []) {
  const SSL_REQUEST_LENGTH = 8;
  const error = Buffer.from(`E\0\0\0\0SFATAL\0C${state}\0M${message}\0\0`);
  error.writeInt32BE(error.length - 1, 1);
  const server = createServer((socket) =>
    socket.on("data", ({ length }) => {
      greetings.push(length === SSL_REQUEST_LENGTH ? "TLS" : "plain");
      if (length === SSL_REQUEST_LENGTH) socket.write("N");
      else socket.end(error);
    }),
  );
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return `127.0.0.1:${server.address().port}`;
}

describe("a database that can't be used", () => {
  test("is reported without its password when it hangs up, or its URL is wrong", async () => {
    const server = createServer((socket) => socket.destroy());
    await once(server.listen(0, "127.0.0.1"), "listening");
    const host = `127.0.0.1:${server.address().port}`;
    const refusals = [
      ["unavailable", await refusalOf(`postgres://ada:${PASSWORD}@${host}/team`)],
      ["unavailable", await refusalOf(`postgresql://${host}/team?password=${PASSWORD}`)],
      ["invalid_input", await refusalOf(`postgres://ada:${PASSWORD}#1@${host}/team`)],
      ["invalid_input", await refusalOf(`postgres://ada:1/${PASSWORD}@${host}/team`)],
      ["invalid_input", await refusalOf(`postgres://ada:${PASSWORD}@${host}/team?pool_size=0`)],
      ["invalid_input", await refusalOf(`mysql://ada:${PASSWORD}@${host}/team`)],
    ];
    server.close();
    for (const [code, error] of refusals) {
      expect(error.code).toBe(code);
      expect(inspect(error, { depth: null })).not.toContain(PASSWORD);
    }
    expect(refusals[0][1].message).toContain(`${host}/team`);
  });

  test("names a pooler that refuses options, where trying again would not help", async () => {
    const host = await refusingServer("08P01", "unsupported startup parameter in options: search_path");
    const refusal = await refusalOf(`postgres://ada@${host}/team?options=-csearch_path%3Dhardwon`);
    expect([refusal.code, refusal.hint]).toEqual(["invalid_input", expect.stringContaining("alter role")]);
  });

  test.each([
    ["require", "offers no TLS"],
    ["prefer", "does not exist"],
    ["allow", "does not exist"],
    ["requier", "not one of PostgreSQL's"],
  ])("with sslmode=%s, and no TLS on the server, is said to be one that %s", async (mode, cause) => {
    const host = await refusingServer("3D000", "no database");
    expect((await refusalOf(`postgres://ada@${host}/team?sslmode=${mode}`)).message).toContain(cause);
  });

  test.each([
    ["", "", ["TLS", "plain"]],
    ["", "disable", ["plain"]],
    ["?sslmode=allow", "require", ["plain"]],
  ])(
    "with the query '%s' and PGSSLMODE '%s', is greeted in the order %j, as by psql",
    async (query, PGSSLMODE, order) => {
      vi.stubEnv("PGSSLMODE", PGSSLMODE);
      onTestFinished(() => void vi.unstubAllEnvs());
      const greetings = [];
      const host = await refusingServer("3D000", "no database", greetings);
      expect((await refusalOf(`postgres://ada@${host}/team${query}`)).message).toContain("does not exist");
      expect(greetings).toEqual(order);
    },
  );

  test("is left untouched when it is another program's or too new", async () => {
    const db = await newPostgres();
    await runSql(db, "create table memories as select 'theirs' as note");
    expect((await refusalOf(db)).code).toBe("store_corrupt");
    expect(await runSql(db, "select tablename from pg_tables where schemaname = 'public'")).toHaveLength(1);

    await runSql(db, "create table hardwon_format as select 999 as version");
    expect((await refusalOf(db)).code).toBe("store_too_new");
  });
});

test("refuses to rewrite a memory or a lesson, and erasure leaves a project's words in no row", async () => {
  const db = await newPostgres();
  const memory = await openMemory({ db, embedder: LETTER_EMBEDDER });
  await fillStore(memory, "crimson");
  for (const change of ["memories set text = ''", "lessons set content = ''", "summaries set content = ''"]) {
    await expect(runSql(db, `update ${change}`)).rejects.toThrow("append-only");
  }
  expect((await tablesHolding(db, "crimson")).length).toBeGreaterThan(8);

  await memory.forget({ project: "shop", dry_run: false });

  expect(await tablesHolding(db, "crimson")).toEqual([]);
  expect(await runSql(db, "select from search_terms union all select from memory_vectors")).toEqual([]);
  expect((await memory.auditLog()).intact).toBe(true);
});

test("never reports a transaction as committed when a statement in it failed", async () => {
  const { store } = await openContext({ db: await newPostgres() });
  const project = { id: "prj_1", name: "shop", aliases: ["shop"] };
  const swallowing = store.transaction(async ({ projects }) => {
    await projects.create(project);
    await expect(projects.create(project)).rejects.toThrow();
  });
  await expect(swallowing).rejects.toThrow("rolled back");
});

const HOSTED_PGVECTOR = [
  "create schema if not exists extensions",
  "create extension vector schema extensions",
  "update pg_extension set extversion = '0.8.0.google-3' where extname = 'vector'",
];

test.each([
  ["that it enables", []],
  ["of a host's own, off the search path", HOSTED_PGVECTOR],
])(
  "searches a large collection with a pgvector %s, and finds what an exact comparison does",
  async (_, setUp) => {
    const db = await newPostgres();
    for (const statement of setUp) await runSql(db, statement);
    const context = await openContext({ db });
    const drafts = Array.from({ length: 1700 }, (_, n) => ({
      kind: n % 100 === 0 ? "summary" : "episode",
      origin: "person",
      text: `Note ${n}`,
      user_id: n % 17 === 16 ? "other" : "ada",
    }));
    const memories = await appendMemories(context, drafts);
    const vectorOf = (n) => Array.from({ length: 8 }, (_, axis) => Math.sin((n + 1) * (axis + 1) ** 1.5));
    const embed = (from, to) =>
      context.store.search.addVectors(
        "sines",
        memories.slice(from, to).map(({ sequence }, n) => ({ sequence, vector: vectorOf(from + n) })),
      );
    async function search(admits) {
      const collection = await context.store.search.collection({ user_id: "ada" });
      const { nearest, ...rest } = await collection.similarTo({
        model: "sines",
        vector: vectorOf(16),
        limit: 10,
        admits,
      });
      return { ...rest, sequences: nearest.map(({ entry }) => entry.sequence) };
    }
    const closeness = (n) => cosine(unit(vectorOf(16)), quantise(vectorOf(n)));
    const exactly = (kinds) =>
      [...drafts.keys()]
        .filter((n) => drafts[n].user_id === "ada" && kinds.includes(drafts[n].kind))
        .sort((a, b) => closeness(b) - closeness(a))
        .slice(0, 10)
        .map((n) => memories[n].sequence);

    await embed(5, 1700);
    expect((await search(() => true)).lacking).toBe(5);
    await embed(0, 5);
    await runSql(db, "analyze");

    expect(await search(() => true)).toEqual({
      lacking: 0,
      background: expect.closeTo(0, 1),
      sequences: exactly(["episode", "summary"]),
    });
    expect((await search(({ kind }) => kind === "summary")).sequences).toEqual(exactly(["summary"]));
    expect(await runSql(db, "select from pg_indexes where indexdef like '%USING hnsw%'")).toHaveLength(1);
  },
);

describe.skipIf(!POSTGRES_SERVER)("on a server with many sessions", () => {
  const cutOff = (db) =>
    runSql(
      db,
      "select pg_terminate_backend(pid, 10000) from pg_stat_activity where datname = current_database() and pid <> pg_backend_pid()",
    );

  test("a lost connection fails its transaction as unavailable, and the next call works", async () => {
    const db = await newPostgres();
    const { store } = await openContext({ db });
    const interrupted = store.transaction(async ({ state }) => {
      await state.set("lost", 1);
      await cutOff(db);
    });
    await expect(interrupted).rejects.toMatchObject({ code: "unavailable" });

    await store.transaction(({ state }) => state.set("kept", 1));
    expect([await store.state.get("lost"), await store.state.get("kept")]).toEqual([undefined, 1]);
  });

  test("a write that commits after another tenant's later one is still found", async () => {
    const db = await newPostgres();
    const red = await openContext({ db, tenant: "red" });
    const [reader, blue] = await Promise.all(["red", "blue"].map((tenant) => openMemory({ db, tenant })));

    await red.store.transaction(async (store) => {
      await appendMemories({ ...red, store }, [{ kind: "episode", origin: "person", text: "A slow note" }]);
      await blue.retain({ text: "A quick note" });
      expect((await reader.recall({ query: "note" })).results).toEqual([]);
    });

    expect((await reader.recall({ query: "note" })).results).toMatchObject([{ text: "A slow note" }]);
  });

  test("locks taken in opposite orders don't deadlock, and lose no update", async () => {
    const db = await newPostgres();
    await runSql(
      db,
      `alter database ${new URL(db).pathname.slice(1)} set default_transaction_isolation = 'repeatable read'`,
    );
    const stores = [(await openContext({ db })).store, (await openContext({ db })).store];
    const increments = Array.from({ length: 40 }, (_, n) =>
      stores[n % 2].transaction(async (store) => {
        for (const name of n % 2 ? ["a", "b"] : ["b", "a"]) await store.lock(name);
        await store.state.set("count", ((await store.state.get("count")) ?? 0) + 1);
      }),
    );
    await Promise.all(increments);
    expect(await stores[0].state.get("count")).toBe(40);
  });

  test("a user who may not enable pgvector still recalls by keywords and by meaning, and is warned", async () => {
    const user = `user_${Date.now()}`;
    await runSql(POSTGRES_SERVER, `create role ${user} login password '${PASSWORD}'`);
    onTestFinished(async () => void (await runSql(POSTGRES_SERVER, `drop role ${user}`)));
    const asAdministrator = await newPostgres();
    await runSql(asAdministrator, `grant create on schema public to ${user}`);
    const db = Object.assign(new URL(asAdministrator), { username: user, password: PASSWORD }).href;
    const memory = await openMemory({ db, embedder: LETTER_EMBEDDER });
    await memory.retain({ text: "Rotate the certificate" });

    for (const query of ["certificate", "etacifitrec"]) {
      expect(await memory.recall({ query })).toMatchObject({
        results: [{ text: "Rotate the certificate" }],
        warnings: [{ code: "pgvector_missing" }],
      });
    }
  });

  test("a wrong password and a missing database are named as the cause", async () => {
    const changed = (parts) => Object.assign(new URL(POSTGRES_SERVER), parts).href;
    const wrong = await refusalOf(changed({ password: PASSWORD }));
    expect([wrong.code, wrong.message]).toEqual(["unavailable", expect.stringContaining("refused the user")]);
    expect(inspect(wrong, { depth: null })).not.toContain(PASSWORD);
    expect((await refusalOf(changed({ pathname: "no_such_store" }))).hint).toContain("createdb");
  });
});
