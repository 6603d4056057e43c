import { open } from "../../src/index.ts";

const BATCH = 500;

/** A third state facts, a few of which are updated later. The rest is talk that the rules can't read. */
function textOf(index: number): string {
  if (index % 30 === 0) return `The svc${index / 30} port is now ${2000 + (index % 7000)}.`;
  if (index % 3 === 1) return `The svc${(index - 1) / 3} port is ${9000 + (index % 1000)}.`;
  return `Somebody looked into ticket ${index} for a while, without much luck.`;
}

/** The least CPU time, in milliseconds, of three dry-run audits of a store of this many memories. */
export async function timeAudit(memories: number): Promise<{ milliseconds: number; conflicts: number }> {
  const memory = await open({ db: ":memory:" });
  for (let start = 0; start < memories; start += BATCH) {
    const messages = Array.from({ length: BATCH }, (_, at) => ({
      role: "user",
      content: textOf(start + at),
    }));
    await memory.retain({
      messages,
      observation_date: new Date(Date.UTC(2024, 0, 1, start / BATCH)).toISOString(),
    });
  }
  const best = { milliseconds: Number.POSITIVE_INFINITY, conflicts: 0 };
  for (let run = 0; run < 3; run++) {
    const before = process.cpuUsage();
    best.conflicts = (await memory.conflictResolve({})).plan.length;
    const { user, system } = process.cpuUsage(before);
    best.milliseconds = Math.min(best.milliseconds, (user + system) / 1000);
  }
  await memory.close();
  return best;
}
