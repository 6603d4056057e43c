import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Skip, TranscriptFile } from "../../core/ports/machine.ts";
import type { ImportedFile } from "../../core/ports/run-records.ts";
import type { Run } from "../../core/records/run.ts";
import { recordSpans } from "../traces/record-spans.ts";
import { TraceImport } from "../traces/trace-import.ts";
import type { ChosenReading, ChosenTranscripts } from "./choose-transcripts.ts";
import { retractMisread } from "./misreadings.ts";
import { nextRevision, type Recording, RUNS_LOCK, type RunOverrides, recordRun } from "./record-run.ts";

const BATCH_BYTES = 2 * 1024 * 1024;
const MOST_FILES = 32;

/**
 * Records what is new in the files, part by part, so an import that is interrupted loses nothing and can be run again.
 * `runIds` are all the runs that the files hold, new or not.
 */
export async function importTranscripts(
  context: Context,
  { files, read, skipped }: ChosenTranscripts,
  overrides: RunOverrides,
): Promise<ImportCounts & { runIds: Set<string> }> {
  const counts = emptyCounts(skipped);
  const runIds = new Set<string>();
  const changed: TranscriptFile[] = [];
  for (const file of files) {
    const unchanged = await unchangedFile(context, file);
    if (!unchanged) changed.push(file);
    counts.duplicates += unchanged?.run_count ?? 0;
    for (const id of unchanged?.run_ids ?? []) runIds.add(id);
  }

  // It records through whichever transaction is open at the time.
  let current = context;
  const traces = new TraceImport((batch) =>
    recordSpans(current, {
      ...batch,
      project: overrides.project?.name,
      user_id: overrides.user_id ?? undefined,
    }),
  );

  const total = changed.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;

  const record = async (inner: Context, file: TranscriptFile, readings: Readings): Promise<void> => {
    current = inner;
    const onRead = (bytes: number): void =>
      context.progress({ label: "Reading transcripts", done: done + Math.min(bytes, file.bytes), total });
    const tally = await ImportTally.of(readings, traces, async (run, bytesRead) => {
      const recording = await recordDated(inner, run, overrides);
      onRead(bytesRead);
      return [recording];
    });
    await noteNewReader(inner, file, tally);
    await noteImported(inner, file, tally);
    tally.addTo(counts);
    for (const id of tally.runIds) runIds.add(id);
    onRead(file.bytes);
    done += file.bytes;
  };

  for (const batch of inBatches(changed)) {
    const [first] = batch;
    if (first && batch.length === 1) await record(context, first, read(first));
    else {
      // They are read first, which leaves the store to other writers meanwhile.
      const held = await readAll(read, batch);
      await inTransaction(context, async (inner) => {
        await inner.store.lock(RUNS_LOCK);
        for (const [file, readings] of held) await record(inner, file, readings);
      });
    }
  }
  current = context;
  for (const recording of await traces.end()) {
    addRecording(counts, recording);
    if (recording.id !== undefined) runIds.add(recording.id);
  }
  return { ...counts, runIds };
}

/** Small files share a commit, since each commit rewrites the same pages of the indexes. A large one is alone. */
function inBatches(files: readonly TranscriptFile[]): TranscriptFile[][] {
  const batches: TranscriptFile[][] = [];
  let room = 0;
  for (const file of files) {
    const weight = file.path.endsWith(".gz") ? BATCH_BYTES : Math.max(file.bytes, BATCH_BYTES / MOST_FILES);
    if (weight > room) {
      batches.push([]);
      room = BATCH_BYTES;
    }
    batches.at(-1)?.push(file);
    room -= weight;
  }
  return batches;
}

async function readAll(
  read: ChosenTranscripts["read"],
  files: readonly TranscriptFile[],
): Promise<Map<TranscriptFile, ChosenReading[]>> {
  const held = new Map(files.map((file): [TranscriptFile, ChosenReading[]] => [file, []]));
  for (const [file, readings] of held) {
    for await (const reading of read(file)) readings.push(reading);
  }
  return held;
}

async function recordDated(context: Context, run: Run, overrides: RunOverrides): Promise<Recording> {
  const recording = await recordRun(context, run, { ...overrides, corrects: true });
  if (recording.change === "created" && run.started_at === undefined) {
    context.warn({
      code: "observation_date_assumed",
      message: "Some transcripts don't say when they were made, so their runs are dated now.",
    });
  }
  return recording;
}

/** What is known of a file that has not changed since it was imported, unless one of its runs was erased. */
async function unchangedFile(
  { store }: Context,
  { path, stamp }: TranscriptFile,
): Promise<ImportedFile | undefined> {
  const imported = await store.runs.importedFile(digest(path));
  if (imported?.stamp !== stamp) return undefined;
  const runs = await store.runs.get(imported.run_ids);
  return runs.length === imported.run_ids.length ? imported : undefined;
}

/**
 * After an upgrade, the runs of a file whose bytes are the same are learned from afresh. A run with no id is known by
 * its content, so its better reading is another run, and the old one is retracted.
 */
async function noteNewReader(
  outer: Context,
  { path, stamp }: TranscriptFile,
  tally: ImportTally,
): Promise<void> {
  const earlier = await outer.store.runs.importedFile(digest(path));
  const withoutReader = (given: string): string => given.slice(given.indexOf(" "));
  if (!earlier || earlier.stamp === stamp || withoutReader(earlier.stamp) !== withoutReader(stamp)) return;
  const isReplaced =
    (tally.isWhole && tally.runCount > 0) ||
    (tally.hasEveryRun && tally.runIds.size >= earlier.run_ids.length);
  await inTransaction(outer, async (context) => {
    const { runs } = context.store;
    await context.store.lock(RUNS_LOCK);
    for (const run of await runs.get(earlier.run_ids)) {
      const misread = isReplaced && !tally.runIds.has(run.id) ? await runs.memoryIds(run.id) : [];
      if (misread.length > 0) await retractMisread(context, run, misread);
      await runs.update(run.id, { revision: await nextRevision(context) });
    }
  });
}

/** Any file that is not whole is read each time: its faults are named again, and what kept a run out may have passed. */
async function noteImported(
  { store }: Context,
  { path, stamp }: TranscriptFile,
  { isWhole, runIds, runCount }: ImportTally,
): Promise<void> {
  if (!isWhole) return;
  await store.runs.noteImportedFile({
    file_key: digest(path),
    stamp,
    run_ids: [...runIds],
    run_count: runCount,
  });
}

interface ImportCounts {
  runs: number;
  /** Runs that were stored before, and have grown. */
  updated: number;
  duplicates: number;
  tool_calls: number;
  failed_calls: number;
  skipped: Skip[];
}

type Readings = AsyncIterable<ChosenReading> | Iterable<ChosenReading>;

/** Stores a run or a part of one, in as many steps as it takes. */
export type Recorder = (run: Run, bytesRead: number) => Promise<Recording[]>;

const COUNTERS = { created: "runs", updated: "updated", none: "duplicates" } as const;

export function emptyCounts(skipped: readonly Skip[]): ImportCounts {
  return { runs: 0, updated: 0, duplicates: 0, tool_calls: 0, failed_calls: 0, skipped: [...skipped] };
}

export function addRecording(counts: ImportCounts, { change, tool_calls, failed_calls }: Recording): void {
  counts[COUNTERS[change]]++;
  counts.tool_calls += tool_calls;
  counts.failed_calls += failed_calls;
}

/** Counts what one file added. A run's parts and the subagents that are embedded in it count as one run. */
export class ImportTally {
  readonly runIds = new Set<string>();
  private readonly skipped: Skip[] = [];
  private readonly changes = new Map<string, Recording["change"]>();
  private tool_calls = 0;
  private failed_calls = 0;
  /** It holds runs that were left out, or spans, whose runs may be completed by another file. */
  private isPartial = false;

  /** Hands each run of a file to `record` as it is read, and its spans to `traces`. */
  static async of(readings: Readings, traces: TraceImport, record: Recorder): Promise<ImportTally> {
    const tally = new ImportTally();
    for await (const reading of readings) {
      if ("skipped" in reading) tally.skipped.push(reading.skipped);
      else if ("excluded" in reading) tally.isPartial = true;
      else if ("spans" in reading) {
        tally.isPartial = true;
        await traces.take(reading.spans);
      } else {
        for (const recording of await record(reading.run, reading.bytes_read))
          tally.add(reading.run, recording);
      }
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

  /** Whether each run is stored in its own right, and not as a mere replay of another. */
  get hasEveryRun(): boolean {
    return !this.isPartial && this.runIds.size >= this.runCount;
  }

  get isWhole(): boolean {
    return this.skipped.length === 0 && this.hasEveryRun;
  }

  addTo(counts: ImportCounts): void {
    for (const change of this.changes.values()) counts[COUNTERS[change]]++;
    counts.tool_calls += this.tool_calls;
    counts.failed_calls += this.failed_calls;
    counts.skipped.push(...this.skipped);
  }
}
