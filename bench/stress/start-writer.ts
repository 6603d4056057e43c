import assert from "node:assert/strict";
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { checkIntegrity } from "../../src/adapters/db/sqlite/backups.ts";
import { open } from "../../src/index.ts";

const WRITER = fileURLToPath(new URL("writer.mjs", import.meta.url));
/** Bounds a writer that nothing stops. */
const MOST_WRITES = 20_000;

export interface Writer {
  child: ChildProcess;
  /** It has loaded, and is about to open the store. */
  opening: Promise<unknown>;
  /** Its first write has been acknowledged. */
  writing: Promise<unknown>;
  ended: Promise<{ acknowledged: string[]; refusal: string }>;
}

interface WriterOptions {
  /** Run in the writer's shell first, to set a limit. */
  before?: string;
  uid?: number | undefined;
}

export function startWriter(db: string, { before = "true", uid }: WriterOptions = {}): Writer {
  const args = ["-c", `${before} && exec "$@"`, "sh", process.execPath, WRITER, db, `${MOST_WRITES}`];
  const child = spawn("sh", args, { uid, stdio: ["ignore", "pipe", "pipe"] });
  let output = "";
  child.stdout.on("data", (chunk) => {
    output += chunk;
  });
  const ended = Promise.all([text(child.stderr), once(child, "close")]).then(([refusal]) => ({
    acknowledged: output.split("\n").slice(1, -1),
    refusal,
  }));
  const printed = (lines: number): Promise<unknown> =>
    Promise.race([
      ended,
      new Promise((resolve) =>
        child.stdout.on("data", () => output.split("\n").length > lines && resolve(lines)),
      ),
    ]);
  return { child, opening: printed(1), writing: printed(2), ended };
}

/** The store is sound, holds every one of `ids`, and still takes a write. */
export async function assertNothingLost(db: string, ids: readonly string[]): Promise<void> {
  const memory = await open({ db });
  try {
    await checkIntegrity(db);
    for (const id of ids) assert.equal((await memory.memoryGet({ id })).id, id);
    await memory.retain({ text: "It works again." });
  } finally {
    await memory.close();
  }
}
