import {
  chmodSync,
  copyFileSync,
  readdirSync,
  readFileSync,
  statSync,
  truncateSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import Sqlite from "better-sqlite3";
import { Kysely } from "kysely";
import { describe, expect, test } from "vitest";
import { openContext, openMemory } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { open } from "../../../index.ts";
import { FORMAT_VERSION, MIGRATIONS } from "../migrations/index.ts";
import { Schema } from "../migrations/schema.ts";
import { sqlStore } from "../sql-store.ts";
import { APPLICATION_ID } from "./format-of.ts";
import { SqliteConnection, sqliteDialect } from "./sqlite-connection.ts";

async function newStore() {
  const db = join(temporaryFolder(), "store.db");
  await (await open({ db })).close();
  return db;
}

describe("a store that can't be used", () => {
  test.each([
    ["is not a database", "store_corrupt", (db) => writeFileSync(db, "a shopping list\n".repeat(100))],
    ["holds a single byte", "store_corrupt", (db) => writeFileSync(db, "x")],
    ["was cut off", "store_corrupt", (db) => truncateSync(db, statSync(db).size / 2)],
    ["was cut off within its last page", "store_corrupt", (db) => truncateSync(db, statSync(db).size - 100)],
    [
      "is another program's",
      "store_corrupt",
      (db) => new Sqlite(db).exec("pragma application_id = 0").close(),
    ],
    [
      "is from a newer version",
      "store_too_new",
      (db) => new Sqlite(db).exec("pragma user_version = 999").close(),
    ],
  ])("is reported and left untouched when it %s", async (_, code, damage) => {
    const db = await newStore();
    damage(db);
    const before = readFileSync(db);

    await expect(open({ db })).rejects.toMatchObject({ code });

    expect(readFileSync(db).equals(before)).toBe(true);
    expect(readdirSync(dirname(db))).toEqual(["store.db"]);
  });

  test("keeps its log when the file itself was emptied", async () => {
    const [db, emptied] = [await newStore(), join(temporaryFolder({ "emptied.db": "" }), "emptied.db")];
    await (await openMemory({ db })).retain({ text: "only in the log" });
    copyFileSync(`${db}-wal`, `${emptied}-wal`);

    await expect(open({ db: emptied })).rejects.toMatchObject({ code: "store_corrupt" });

    expect(readFileSync(`${emptied}-wal`, "latin1")).toContain("only in the log");
  });

  test.skipIf(process.platform === "win32")("takes writes again once it is no longer read-only", async () => {
    const db = await newStore();
    writeFileSync(`${db}-shm`, Buffer.alloc(32_768));
    chmodSync(`${db}-shm`, 0o400);

    await (await openMemory({ db })).retain({ text: "written" });

    expect(statSync(`${db}-shm`).mode & 0o777).toBe(0o600);
  });

  test("names the path when it is a folder or lies under a file", async () => {
    const folder = temporaryFolder({ "notes.txt": "" });
    for (const db of [folder, join(folder, "notes.txt", "store.db")]) {
      await expect(open({ db })).rejects.toMatchObject({
        code: "unavailable",
        message: expect.stringContaining(db),
      });
    }
  });
});

describe("a new store", () => {
  test("carries its format version, and only its owner can read it", async () => {
    const db = await newStore();
    expect(new Sqlite(db).pragma("user_version", { simple: true })).toBe(FORMAT_VERSION);
    if (process.platform !== "win32") expect(statSync(db).mode & 0o777).toBe(0o600);
  });

  test("has a tenant and an actor in every table", async () => {
    const tables = new Sqlite(await newStore())
      .prepare(
        `select name, (select count(*) from pragma_table_info(list.name) where name in ('tenant', 'actor')) as stamps
         from pragma_table_list as list where type = 'table' and name not like 'sqlite_%'`,
      )
      .all();
    expect(tables.length).toBeGreaterThan(5);
    expect(tables.filter(({ stamps }) => stamps !== 2)).toEqual([]);
  });

  test("can be opened and written by several connections of one process at once", async () => {
    const db = join(temporaryFolder(), "store.db");
    const memories = await Promise.all([1, 2, 3, 4].map(() => openMemory({ db })));
    await Promise.all(memories.map((memory) => memory.policySet({ policy: "team", reason: "shared" })));
    const log = await memories[0].auditLog();
    expect([log.events.length, log.intact]).toEqual([4, true]);
  });
});

test("an older store is copied as it is just before its migration, however many open it at once", async () => {
  const [db, older] = [join(temporaryFolder(), "store.db"), FORMAT_VERSION - 1];
  const file = new Sqlite(db);
  const schema = new Schema(new Kysely({ dialect: sqliteDialect(new SqliteConnection(file)) }), "sqlite");
  for (const migration of MIGRATIONS.slice(0, older)) await migration(schema);
  file.exec(`pragma application_id = ${APPLICATION_ID}; pragma user_version = ${older}`).close();
  const backup = `${db}.format-${older}.backup`;
  writeFileSync(backup, "from an upgrade that was undone");

  await Promise.all([1, 2, 3].map(() => openMemory({ db })));

  const formats = [backup, db].map((path) => new Sqlite(path).pragma("user_version", { simple: true }));
  expect(formats).toEqual([older, FORMAT_VERSION]);
});

describe("transactions", () => {
  test("a rehearsal is undone, and the transaction around it is kept", async () => {
    const { store } = await openContext();
    const seen = await store.transaction(async (outer) => {
      await outer.state.set("kept", 1);
      return outer.rehearse(async (inner) => {
        await inner.state.set("undone", 2);
        return inner.state.get("undone");
      });
    });
    expect([seen, await store.state.get("kept"), await store.state.get("undone")]).toEqual([2, 1, undefined]);
  });

  test("a rehearsal that fills the disk says so", async () => {
    const connection = new SqliteConnection(new Sqlite(await newStore()));
    await connection.run("pragma max_page_count = 1");
    const db = new Kysely({ dialect: sqliteDialect(connection) });
    const store = sqlStore({ db, dialect: "sqlite", tenant: "local", actor: "test", database: connection });

    const rehearsal = store.rehearse((inner) => inner.state.set("large", "x".repeat(100_000)));

    await expect(rehearsal).rejects.toThrow("the disk is full");
  });

  test("a failure undoes all of it", async () => {
    const { store } = await openContext();
    const failing = store.transaction(async (inner) => {
      await inner.state.set("undone", 1);
      throw new Error("halfway");
    });
    await expect(failing).rejects.toThrow("halfway");
    expect(await store.state.get("undone")).toBeUndefined();
  });
});
