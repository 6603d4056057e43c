import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import Sqlite from "better-sqlite3";
import { backUp, restoreBackup } from "../../src/adapters/db/sqlite/backups.ts";
import { count } from "../../src/core/wording.ts";
import { assertNothingLost, startWriter } from "./start-writer.ts";

const WRITERS = 3;
const RESTORES = 5;
const PAUSE_MS = 200;

/** Each acknowledged write must end up in the store, or in one of the copies of what a restore replaced. */
export async function restoreUnderWriters(folder: string): Promise<string> {
  const [store, backup] = [join(folder, "store.db"), join(folder, "saved.db")];
  const asides = Array.from({ length: RESTORES }, (_, index) => join(folder, `${index}.replaced`));
  const writers = Array.from({ length: WRITERS }, () => startWriter(store));
  try {
    await Promise.all(writers.map(({ writing }) => writing));
    await backUp(store, backup);
    for (const aside of asides) {
      await sleep(PAUSE_MS);
      await restoreBackup(backup, { store, aside });
    }
  } finally {
    for (const { child } of writers) child.kill("SIGKILL");
  }
  const ended = await Promise.all(writers.map((writer) => writer.ended));
  for (const { refusal } of ended) assert.equal(refusal, "");

  const saved = idsIn(backup);
  await assertNothingLost(store, saved);
  const files = [...asides, store].map(idsIn);
  const later = files.flat().filter((id) => !saved.includes(id));
  assert.ok(later.length > 0, "nothing was written between the restores");
  assert.equal(new Set(later).size, later.length, "a write outlived a restore");
  const kept = new Set(files.flat());
  const acknowledged = ended.flatMap((writer) => writer.acknowledged);
  assert.deepEqual(
    acknowledged.filter((id) => !kept.has(id)),
    [],
  );
  return `${count(RESTORES, "restore")}; all ${count(acknowledged.length, "acknowledged write")} are in the store or beside it`;
}

function idsIn(path: string): string[] {
  const file = new Sqlite(path);
  const ids = file.prepare<[], string>("select id from memories").pluck().all();
  file.close();
  return ids;
}
