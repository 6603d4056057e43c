import type { Skip } from "../../core/ports/transcript-files.ts";
import type { Run } from "../../core/records/run.ts";
import type { Recording } from "./record-run.ts";

export interface ImportCounts {
  runs: number;
  /** Runs that were stored before, and have grown. */
  updated: number;
  duplicates: number;
  tool_calls: number;
  failed_calls: number;
  skipped: Skip[];
}

const COUNTERS = { created: "runs", updated: "updated", none: "duplicates" } as const;

/** Counts what one file added. A run's parts and the subagents that are embedded in it count as one run. */
export class ImportTally {
  readonly runIds = new Set<string>();
  readonly skipped: Skip[] = [];
  private readonly changes = new Map<string, Recording["change"]>();

  private tool_calls = 0;
  private failed_calls = 0;

  add(run: Run, recording: Recording): void {
    const attempt = run.named_by && run.thread?.split("/")[0];
    const name = `${run.session_id} ${attempt}`;
    if ((this.changes.get(name) ?? "none") === "none") this.changes.set(name, recording.change);

    if (recording.id !== undefined) this.runIds.add(recording.id);
    this.tool_calls += recording.tool_calls;
    this.failed_calls += recording.failed_calls;
  }

  get runCount(): number {
    return this.changes.size;
  }

  addTo(counts: ImportCounts): void {
    for (const change of this.changes.values()) counts[COUNTERS[change]]++;
    counts.tool_calls += this.tool_calls;
    counts.failed_calls += this.failed_calls;
    counts.skipped.push(...this.skipped);
  }
}
