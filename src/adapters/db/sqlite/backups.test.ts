import { copyFileSync, linkSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { backUp, restoreBackup } from "./backups.ts";

async function backedUp() {
  const folder = temporaryFolder();
  const [db, backup, aside] = ["store.db", "copies/it's.backup", "aside.db"].map((name) =>
    join(folder, name),
  );
  const memory = await openMemory({ db });
  await memory.retain({ text: "first note" });
  await backUp(db, backup);
  await memory.retain({ text: "second note" });
  return { db, backup, aside, memory };
}

const notesIn = async (memory) =>
  (await memory.recall({ query: "note" })).results.map(({ text }) => text).sort();

test("a backup of a store in use restores under an open connection, and what it replaced is kept", async () => {
  const { db, backup, aside, memory } = await backedUp();

  await restoreBackup(backup, { store: db, aside });

  expect(await notesIn(memory)).toEqual(["first note"]);
  expect(await notesIn(await openMemory({ db: aside }))).toEqual(["first note", "second note"]);
  if (process.platform !== "win32") expect(statSync(backup).mode & 0o777).toBe(0o600);
});

test("restores over a damaged store, and keeps its bytes", async () => {
  const { db, backup, aside, memory } = await backedUp();
  await memory.close();
  writeFileSync(db, "damaged");

  await restoreBackup(backup, { store: db, aside });

  expect(await notesIn(await openMemory({ db }))).toEqual(["first note"]);
  expect(readFileSync(aside, "utf8")).toBe("damaged");
});

test("refuses to overwrite a file, and to restore a damaged backup", async () => {
  const { db, backup, aside, memory } = await backedUp();
  await expect(backUp(db, backup)).rejects.toMatchObject({ code: "conflict" });
  writeFileSync(backup, readFileSync(backup).subarray(0, 20_000));

  await expect(restoreBackup(backup, { store: db, aside })).rejects.toMatchObject({ code: "store_corrupt" });
  expect(await notesIn(memory)).toHaveLength(2);
});

test("a restore waits for a writer, and keeps that write with what it replaces", async () => {
  const { db, backup, aside, memory } = await backedUp();
  const writer = new Sqlite(db).exec("begin immediate; create table last_write (id)");

  const restoring = restoreBackup(backup, { store: db, aside });
  await Promise.race([restoring, sleep(300)]);
  writer.exec("commit").close();
  await restoring;

  expect(await notesIn(memory)).toEqual(["first note"]);
  expect(new Sqlite(aside).pragma("table_info(last_write)")).toHaveLength(1);
});

test("a process that searched the store before a restore finds what is written after it", async () => {
  const { db, backup, aside, memory } = await backedUp();
  const byUser = async () => (await memory.recall({ query: "note", user_id: "ann" })).results;
  expect(await byUser()).toEqual([]);

  await restoreBackup(backup, { store: db, aside });
  await memory.retain({ text: "third note", user_id: "ann" });

  expect(await byUser()).toMatchObject([{ text: "third note" }]);
});

test("a log that outlived its store is not read into the restored one", async () => {
  const { db, backup, aside } = await backedUp();
  const lost = `${db}.lost`;
  copyFileSync(`${db}-wal`, `${lost}-wal`);

  expect(await restoreBackup(backup, { store: lost, aside })).toEqual({ kept: null });

  expect(await notesIn(await openMemory({ db: lost }))).toEqual(["first note"]);
});

test("refuses to restore a store onto itself, under any name", async () => {
  const { db, aside } = await backedUp();
  for (const link of [symlinkSync, linkSync]) {
    link(db, `${db}.link`);
    await expect(restoreBackup(`${db}.link`, { store: db, aside })).rejects.toMatchObject({
      code: "invalid_input",
    });
    rmSync(`${db}.link`);
  }
});

test("a backup that can't be written is not blamed on the store", async () => {
  const { db, backup } = await backedUp();
  const target = join(backup, "under-a-file");
  await expect(backUp(db, target)).rejects.toMatchObject({
    code: "unavailable",
    message: expect.stringContaining(`The copy at ${target}`),
  });
});
