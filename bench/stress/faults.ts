import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, readFileSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { open } from "../../src/index.ts";
import { listen } from "../../src/surfaces/http/start-server.ts";
import { assertNothingLost, startWriter } from "./start-writer.ts";

const MEGABYTE = 1024 * 1024;
/** Permissions don't bind root, so root runs the writer as nobody. */
const UNPRIVILEGED = process.getuid?.() === 0 ? 65_534 : undefined;

/** On a small file system where one can be mounted, and otherwise under a limit on the size of files. */
export async function fullDisk(folder: string): Promise<string> {
  const mounted = spawnSync("mount", ["-t", "tmpfs", "-o", "size=12m", "tmpfs", folder]).status === 0;
  try {
    const [db, ballast] = [join(folder, "store.db"), join(folder, "ballast")];
    writeFileSync(ballast, Buffer.alloc(9 * MEGABYTE));
    const { acknowledged, refusal } = await startWriter(db, mounted ? {} : { before: "ulimit -f 4096" })
      .ended;
    assert.match(refusal, /^unavailable: /);
    assert.ok(acknowledged.length > 0, "nothing was written before the disk filled");
    rmSync(ballast);
    await assertNothingLost(db, acknowledged);
    return `${refusal} All ${acknowledged.length} earlier writes are there (${mounted ? "tmpfs" : "ulimit"}).`;
  } finally {
    if (mounted) spawnSync("umount", [folder]);
  }
}

export async function readOnlyFolder(folder: string): Promise<string> {
  const db = await storeIn(folder);
  chmodSync(db, 0o444);
  chmodSync(folder, 0o555);
  try {
    return await refusedUntouched(db, "unavailable", UNPRIVILEGED);
  } finally {
    chmodSync(folder, 0o700);
  }
}

export async function cutOffStore(folder: string): Promise<string> {
  const db = await storeIn(folder);
  truncateSync(db, Math.floor(statSync(db).size * 0.6));
  return refusedUntouched(db, "store_corrupt");
}

export async function newerStore(folder: string): Promise<string> {
  const db = await storeIn(folder);
  new Sqlite(db).exec("pragma user_version = 9999").close();
  return refusedUntouched(db, "store_too_new");
}

export async function hangingModel(folder: string): Promise<string> {
  const neverAnswers = ({ signal }: Request): Promise<Response> =>
    new Promise((resolve) => signal.addEventListener("abort", () => resolve(new Response())));
  const { url, drain } = await listen(neverAnswers, { host: "127.0.0.1", port: 0 });
  const db = join(folder, "store.db");
  const memory = await open({ db, model: { base_url: url, name: "silent", timeout_ms: 500 } });
  try {
    const {
      memories,
      extraction,
      warnings = [],
    } = await memory.retain({ text: "The API port is 8080.", observation_date: "2025-01-10" });
    assert.equal(extraction, "failed");
    await assertNothingLost(
      db,
      memories.map(({ id }) => id),
    );
    return warnings.map(({ message }) => message).join(" ");
  } finally {
    await Promise.all([memory.close(), drain()]);
  }
}

async function storeIn(folder: string): Promise<string> {
  const db = join(folder, "store.db");
  const memory = await open({ db });
  await memory.retain({ text: "The API port is 8080." });
  await memory.close();
  return db;
}

async function refusedUntouched(db: string, code: string, uid?: number): Promise<string> {
  const before = readFileSync(db);
  const { acknowledged, refusal } = await startWriter(db, { uid }).ended;
  assert.deepEqual([refusal.split(":")[0], acknowledged], [code, []], refusal);
  assert.ok(readFileSync(db).equals(before), "the store was changed");
  return refusal;
}
