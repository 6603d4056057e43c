import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { type Hardwon, open } from "../../src/index.ts";

export interface RealAudit {
  name: string;
  facts: number;
  unread: number;
  /** Each reported conflict with its statements, to be read and judged. */
  reports: string[];
}

interface Turn {
  speaker: string;
  text: string;
}

/** Audits the LoCoMo conversations, each as a project of its own. */
export async function auditLocomo(data: string): Promise<RealAudit> {
  const memory = await open({ db: ":memory:" });
  const folder = join(data, "locomo");
  const samples = readdirSync(folder)
    .filter((file) => file.endsWith(".json"))
    .flatMap((file) => JSON.parse(readFileSync(join(folder, file), "utf8")));
  for (const [index, { conversation }] of samples.entries()) {
    for (const session_id of Object.keys(conversation).filter((key) => /^session_\d+$/.test(key))) {
      const turns: Turn[] = conversation[session_id];
      const [, day, month, year] =
        /on (\d+) (\w+), (\d+)/.exec(conversation[`${session_id}_date_time`]) ?? [];
      await memory.retain({
        project: `conversation-${index}`,
        session_id,
        observation_date: `${day} ${month} ${year}`,
        messages: turns.map(({ speaker, text }) => ({ role: "user", name: speaker, content: text })),
      });
    }
  }
  return audit("LoCoMo", memory);
}

export async function auditRuns(name: string, folder: string, project?: string): Promise<RealAudit> {
  const memory = await open({ db: ":memory:" });
  await memory.transcriptImport({ paths: [folder], project });
  return audit(name, memory);
}

async function audit(name: string, memory: Hardwon): Promise<RealAudit> {
  const { plan, facts, unread } = await memory.conflictResolve({ dry_run: false });
  const reports: string[] = [];
  for (const { kind, entity, predicate, reason, memory_ids } of plan) {
    const sides = await Promise.all(memory_ids.map((id) => memory.memoryGet({ id })));
    const quotes = sides.filter((side) => side.kind === "fact").map((side) => `    ${side.text}`);
    reports.push([`  ${kind} (${entity}, ${predicate}): ${reason}`, ...quotes].join("\n"));
  }
  await memory.close();
  return { name, facts, unread, reports };
}
