import assert from "node:assert/strict";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { count } from "../../src/core/wording.ts";
import { assertNothingLost, startWriter } from "./start-writer.ts";

const AT_ONCE = 8;
/** A new store is begun so often, so that kills also land in the middle of its migration. */
const KILLS_PER_STORE = 40;
const LONGEST_LIFE_MS = 600;

export async function killWriters(folder: string, kills: number): Promise<string> {
  let writes = 0;
  for (let done = 0; done < kills; done += KILLS_PER_STORE) {
    const db = join(folder, `${done}.db`);
    const acknowledged = await killSome(db, Math.min(KILLS_PER_STORE, kills - done));
    await assertNothingLost(db, acknowledged);
    writes += acknowledged.length;
  }
  assert.ok(writes > 0, "no writer lived long enough to write");
  return `${count(kills, "kill")}; all ${count(writes, "acknowledged write")} are there, and the integrity check is clean`;
}

async function killSome(db: string, kills: number): Promise<string[]> {
  const ids: string[] = [];
  let started = 0;
  async function keepKilling(): Promise<void> {
    while (started++ < kills) {
      const { child, opening, writing, ended } = startWriter(db);
      await (started % 2 === 0 ? opening : writing);
      await sleep(Math.random() * LONGEST_LIFE_MS);
      child.kill("SIGKILL");
      const { acknowledged, refusal } = await ended;
      assert.equal(refusal, "");
      ids.push(...acknowledged);
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, keepKilling));
  return ids;
}
