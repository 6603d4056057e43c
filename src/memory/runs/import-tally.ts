import type { Skip } from "../../core/ports/machine.ts";
import type { Run } from "../../core/records/run.ts";
import type { ChosenReading } from "./choose-transcripts.ts";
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

export type Readings = AsyncIterable<ChosenReading> | Iterable<ChosenReading>;

/** Stores a run or a part of one, in as many steps as it takes. */
export type Recorder = (run: Run, bytesRead: number) => Promise<Recording[]>;

const COUNTERS = { created: "runs", updated: "updated", none: "duplicates" } as const;

export function emptyCounts(skipped: readonly Skip[]): ImportCounts {
  return { runs: 0, updated: 0, duplicates: 0, tool_calls: 0, failed_calls: 0, skipped: [...skipped] };
}

/** Counts what one file added. A run's parts and the subagents that are embedded in it count as one run. */
export class ImportTally {
  readonly runIds = new Set<string>();
  private readonly skipped: Skip[] = [];
  private readonly changes = new Map<string, Recording["change"]>();
  private tool_calls = 0;
  private failed_calls = 0;
  private hasExcluded = false;

  /** Hands each run of a file to `record`, as it is read. */
  static async of(readings: Readings, record: Recorder): Promise<ImportTally> {
    const tally = new ImportTally();
    for await (const reading of readings) {
      if ("skipped" in reading) tally.skipped.push(reading.skipped);
      else if ("excluded" in reading) tally.hasExcluded = true;
      else
        for (const recording of await record(reading.run, reading.bytes_read))
          tally.add(reading.run, recording);
    }
    return tally;
  }

  private add(run: Run, recording: Recording): void {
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

  /** Whether nothing was left out, and each run is stored in its own right and not as a mere replay of another. */
  get isWhole(): boolean {
    return this.skipped.length === 0 && !this.hasExcluded && this.runIds.size >= this.runCount;
  }

  addTo(counts: ImportCounts): void {
    for (const change of this.changes.values()) counts[COUNTERS[change]]++;
    counts.tool_calls += this.tool_calls;
    counts.failed_calls += this.failed_calls;
    counts.skipped.push(...this.skipped);
  }
}
