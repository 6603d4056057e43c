import { join } from "node:path";
import type { Summary } from "../../src/core/records/summary.ts";
import { describeSummary } from "../../src/core/records/summary.ts";
import { type Hardwon, open } from "../../src/index.ts";

export interface MeasuredSummary {
  session_id: string;
  summary: Summary;
  anchors: number;
  verbatim: number;
  /** Characters of the session's stored messages and steps. */
  session_size: number;
  /** Characters of the summary as it is read, and as JSON with its anchors. */
  text_size: number;
  json_size: number;
  cpu_ms: number;
}

/** Imports the Claude runs under `data`, and summarises each session by rules alone. */
export async function measureSummaries(data: string): Promise<MeasuredSummary[]> {
  const memory = await open({ db: ":memory:" });
  try {
    await memory.transcriptImport({ paths: [join(data, "claude-stream")] });
    const { sessions } = await memory.sessionList({ limit: 1000 });
    const measured: MeasuredSummary[] = [];
    for (const session_id of new Set(sessions.map((session) => session.session_id).sort())) {
      measured.push(await measure(memory, session_id));
    }
    return measured;
  } finally {
    await memory.close();
  }
}

export function summaryRows(measured: readonly MeasuredSummary[]): { measure: string; result: string }[] {
  const total = (field: "anchors" | "verbatim" | "cpu_ms"): number =>
    measured.reduce((sum, one) => sum + one[field], 0);
  const sizeRow = (field: "text_size" | "json_size"): string => {
    const shares = measured.map((one) => (100 * one[field]) / one.session_size).sort((a, b) => a - b);
    const [median = 0, largest = 0] = [shares[Math.floor(shares.length / 2)], shares.at(-1)];
    const small = shares.filter((share) => share < 10).length;
    return `${small}/${shares.length} under 10% (median ${median.toFixed(1)}%, largest ${largest.toFixed(1)}%)`;
  };
  return [
    { measure: "anchors that are verbatim", result: `${total("verbatim")}/${total("anchors")}` },
    { measure: "summary's text against its session", result: sizeRow("text_size") },
    { measure: "summary's JSON against its session", result: sizeRow("json_size") },
    { measure: "CPU for a session", result: `${(total("cpu_ms") / measured.length).toFixed(0)} ms` },
  ];
}

async function measure(memory: Hardwon, session_id: string): Promise<MeasuredSummary> {
  const before = process.cpuUsage();
  const { summary } = await memory.sessionSummarize({ session_id });
  const { user, system } = process.cpuUsage(before);
  const texts = await episodeTexts(memory, session_id);
  const anchors = Object.values(summary).flatMap((items) => items.flatMap((item) => item.anchors));
  return {
    session_id,
    summary,
    anchors: anchors.length,
    verbatim: anchors.filter(({ memory_id, quote }) => texts.get(memory_id)?.includes(quote)).length,
    session_size: [...texts.values()].reduce((sum, text) => sum + text.length, 0),
    text_size: describeSummary(summary).length,
    json_size: JSON.stringify(summary).length,
    cpu_ms: (user + system) / 1000,
  };
}

async function episodeTexts(memory: Hardwon, session_id: string): Promise<Map<string, string>> {
  const texts = new Map<string, string>();
  let cursor: string | undefined;
  do {
    const page = await memory.memoryList({ session_id, kinds: ["episode"], limit: 1000, cursor });
    for (const { id, text } of page.memories) texts.set(id, text);
    cursor = page.next_cursor ?? undefined;
  } while (cursor);
  return texts;
}
