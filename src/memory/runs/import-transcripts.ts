import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { TranscriptFile } from "../../core/ports/machine.ts";
import type { ImportedFile } from "../../core/ports/run-records.ts";
import type { Run } from "../../core/records/run.ts";
import type { ChosenReading, ChosenTranscripts } from "./choose-transcripts.ts";
import { emptyCounts, type ImportCounts, ImportTally, type Readings } from "./import-tally.ts";
import { RUNS_LOCK } from "./next-revision.ts";
import { type Recording, type RunOverrides, recordRun } from "./record-run.ts";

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

  const total = changed.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;

  const record = async (inner: Context, file: TranscriptFile, readings: Readings): Promise<void> => {
    const onRead = (bytes: number): void =>
      context.progress({ label: "Reading transcripts", done: done + Math.min(bytes, file.bytes), total });
    const tally = await ImportTally.of(readings, async (run, bytesRead) => {
      const recording = await recordDated(inner, run, overrides);
      onRead(bytesRead);
      return [recording];
    });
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
  const recording = await recordRun(context, run, overrides);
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
