import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import Sqlite from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { FORMAT_VERSION } from "../../src/adapters/db/migrations/index.ts";
import { openMemory } from "../support/open-memory.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

const WRITER = fileURLToPath(new URL("writer.mjs", import.meta.url));
const WRITES = 200;
const KILLED_AFTER = 20;

function startWriter(db: string, user_id: string, killAfter?: number) {
  // The one that is killed never runs out of writes, so the signal can't come too late.
  const total = killAfter === undefined ? WRITES : Number.POSITIVE_INFINITY;
  const child = spawn(process.execPath, [WRITER, db, user_id, `${total}`], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  onTestFinished(() => void child.kill("SIGKILL"));
  const lines = createInterface({ input: child.stdout });
  const acknowledged: string[] = [];
  lines.on("line", (line) => {
    if (line !== "ready" && acknowledged.push(line) === killAfter) child.kill("SIGKILL");
  });
  return { child, acknowledged, ready: once(lines, "line"), ended: once(child, "close") };
}

it("eight processes share a new store, and one that is killed loses no acknowledged write", async () => {
  const db = join(temporaryFolder(), "new", "store.db");
  const writers = Array.from({ length: 8 }, (_, index) =>
    startWriter(db, `writer-${index}`, index === 0 ? KILLED_AFTER : undefined),
  );
  await Promise.all(writers.map(({ ready }) => ready));
  for (const { child } of writers) child.stdin.end("go");

  const endings = await Promise.all(writers.map(({ ended }) => ended));

  expect(endings).toEqual([[null, "SIGKILL"], ...Array(7).fill([0, null])]);
  expect(writers.slice(1).map(({ acknowledged }) => acknowledged.length)).toEqual(Array(7).fill(WRITES));
  const file = new Sqlite(db);
  onTestFinished(() => void file.close());
  const column = (query: string) => file.prepare(query).pluck().all();
  const episodes = new Set(column("select id from memories where kind = 'episode'"));
  const acknowledged = writers.flatMap((writer) => writer.acknowledged);
  expect(acknowledged.filter((id) => !episodes.has(id))).toEqual([]);
  // The killed writer may have committed one write that it never acknowledged, but never a part of one.
  expect(episodes.size - acknowledged.length).toBeLessThanOrEqual(1);
  expect(new Set(column("select source_id from facts"))).toEqual(episodes);
  expect(column("select count(*) from search_entries")).toEqual([2 * episodes.size]);
  expect(column("pragma integrity_check")).toEqual(["ok"]);
  expect(column("pragma foreign_key_check")).toEqual([]);
  expect(column("pragma user_version")).toEqual([FORMAT_VERSION]);
  expect(column("select name from projects")).toEqual(["orchard"]);

  const memory = await openMemory({ db });
  const { results } = await memory.recall({ query: "tree 199", user_id: "writer-7" });
  expect(results[0]?.text).toContain("199");
}, 600_000);
