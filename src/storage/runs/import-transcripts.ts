import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { ImportedFile } from "../../core/ports/run-records.ts";
import type { Reading, TranscriptFile, TranscriptFiles } from "../../core/ports/transcript-files.ts";
import { type ImportCounts, ImportTally } from "./import-tally.ts";
import { RUNS_LOCK } from "./next-revision.ts";
import { type RunOverrides, recordRun } from "./record-run.ts";

type Readings = AsyncIterable<Reading> | Iterable<Reading>;

const BATCH_BYTES = 2 * 1024 * 1024;
const MOST_FILES = 32;

/**
 * Records what is new in `files`, part by part, so an import that is interrupted loses nothing and can be run again.
 * `runIds` are all the runs that the files hold, new or not.
 */
export async function importTranscripts(
  context: Context,
  transcripts: TranscriptFiles,
  files: readonly TranscriptFile[],
  overrides: RunOverrides,
): Promise<ImportCounts & { runIds: Set<string> }> {
  const counts: ImportCounts = {
    runs: 0,
    updated: 0,
    duplicates: 0,
    tool_calls: 0,
    failed_calls: 0,
    skipped: [],
  };
  const runIds = new Set<string>();
  const changed: TranscriptFile[] = [];
  for (const file of files) {
    const unchanged = await unchangedFile(context, file);
    if (!unchanged) changed.push(file);
    counts.duplicates += unchanged?.run_count ?? 0;
    for (const id of unchanged?.run_ids ?? []) runIds.add(id);
  }

  const total = changed.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;

  const record = async (inner: Context, file: TranscriptFile, readings: Readings): Promise<void> => {
    const onRead = (bytes: number): void =>
      context.progress({ label: "Reading transcripts", done: done + Math.min(bytes, file.bytes), total });
    const tally = await recordAll(inner, readings, overrides, onRead);
    await noteImported(inner, file, tally);
    tally.addTo(counts);
    for (const id of tally.runIds) runIds.add(id);
    onRead(file.bytes);
    done += file.bytes;
  };

  for (const batch of inBatches(changed)) {
    const [first] = batch;
    if (first && batch.length === 1) await record(context, first, transcripts.read([first.path]));
    else {
      // They are read first, which leaves the store to other writers meanwhile.
      const read = await readAll(transcripts, batch);
      await inTransaction(context, async (inner) => {
        await inner.store.lock(RUNS_LOCK);
        for (const [file, readings] of read) await record(inner, file, readings);
      });
    }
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
  transcripts: TranscriptFiles,
  files: readonly TranscriptFile[],
): Promise<Map<TranscriptFile, Reading[]>> {
  const read = new Map(files.map((file): [TranscriptFile, Reading[]] => [file, []]));
  for (const [file, readings] of read) {
    for await (const reading of transcripts.read([file.path])) readings.push(reading);
  }
  return read;
}

async function recordAll(
  context: Context,
  readings: Readings,
  overrides: RunOverrides,
  onRead: (bytes: number) => void,
): Promise<ImportTally> {
  const tally = new ImportTally();
  for await (const reading of readings) {
    if ("skipped" in reading) {
      tally.skipped.push(reading.skipped);
      continue;
    }
    const recording = await recordRun(context, reading.run, overrides);
    tally.add(reading.run, recording);
    onRead(reading.bytes_read);
    if (recording.change === "created" && reading.run.started_at === undefined) {
      context.warn({
        code: "observation_date_assumed",
        message: "Some transcripts don't say when they were made, so their runs are dated now.",
      });
    }
  }
  return tally;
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

/** A file with faults is read each time, so that they are named again. So is a mere replay: its original may be erased. */
async function noteImported(
  { store }: Context,
  { path, stamp }: TranscriptFile,
  tally: ImportTally,
): Promise<void> {
  const { skipped, runIds, runCount } = tally;
  if (skipped.length > 0 || runIds.size < runCount) return;
  await store.runs.noteImportedFile({
    file_key: digest(path),
    stamp,
    run_ids: [...runIds],
    run_count: runCount,
  });
}
