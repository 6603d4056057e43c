import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { backUp, restore } from "./backups.ts";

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

  await restore(backup, db, aside);

  expect(await notesIn(memory)).toEqual(["first note"]);
  expect(await notesIn(await openMemory({ db: aside }))).toEqual(["first note", "second note"]);
  if (process.platform !== "win32") expect(statSync(backup).mode & 0o777).toBe(0o600);
});

test("restores over a damaged store, and keeps its bytes", async () => {
  const { db, backup, aside, memory } = await backedUp();
  await memory.close();
  writeFileSync(db, "damaged");

  await restore(backup, db, aside);

  expect(await notesIn(await openMemory({ db }))).toEqual(["first note"]);
  expect(readFileSync(aside, "utf8")).toBe("damaged");
});

test("refuses to overwrite a file, and to restore a damaged backup", async () => {
  const { db, backup, aside, memory } = await backedUp();
  await expect(backUp(db, backup)).rejects.toMatchObject({ code: "conflict" });
  writeFileSync(backup, readFileSync(backup).subarray(0, 20_000));

  await expect(restore(backup, db, aside)).rejects.toMatchObject({ code: "store_corrupt" });
  expect(await notesIn(memory)).toHaveLength(2);
});
