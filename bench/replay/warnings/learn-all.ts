import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { count } from "../../../src/core/wording.ts";
import { open } from "../../../src/index.ts";

/** Imports and learns a whole set into a store on disk, and prints its lessons and what that cost. */
export async function learnAll(set: string, runs: string): Promise<void> {
  const folder = await mkdtemp(join(tmpdir(), "hardwon-replay-"));
  const memory = await open({ db: join(folder, "store.db") });
  try {
    const imported = await timed(() => memory.call("transcript_import", { paths: [runs] }));
    const learned = await timed(() => memory.call("memory_consolidate", {}));
    const { created } = learned.result;
    console.log(`\n${set}: ${count(imported.result.runs, "run")} give ${count(created.length, "lesson")}`);
    console.log(`  import ${imported.cost}, learning ${learned.cost}`);
    console.log(
      `  peak memory of the process so far ${Math.round(process.resourceUsage().maxRSS / 1024)} MB`,
    );
    for (const { kind, title, project, evidence } of created) {
      console.log(`  - ${kind}: ${title} (${project}, ${count(evidence.length, "session")})`);
    }
  } finally {
    await memory.close();
    await rm(folder, { recursive: true });
  }
}

async function timed<T>(work: () => Promise<T>): Promise<{ result: T; cost: string }> {
  const [started, used] = [performance.now(), process.cpuUsage()];
  const result = await work();
  const { user, system } = process.cpuUsage(used);
  const [wall, cpu] = [(performance.now() - started) / 1e3, (user + system) / 1e6];
  return { result, cost: `${wall.toFixed(1)} s (${cpu.toFixed(1)} s of CPU)` };
}
