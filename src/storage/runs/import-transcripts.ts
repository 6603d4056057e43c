import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { ImportedFile } from "../../core/ports/run-records.ts";
import type { Reading, TranscriptFile, TranscriptFiles } from "../../core/ports/transcript-files.ts";
import { type ImportCounts, ImportTally } from "./import-tally.ts";
import { type RunOverrides, recordRun } from "./record-run.ts";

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
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;

  for (const file of files) {
    const onRead = (bytes: number): void =>
      context.progress({ label: "Reading transcripts", done: done + Math.min(bytes, file.bytes), total });
    const unchanged = await unchangedFile(context, file);
    if (unchanged) {
      counts.duplicates += unchanged.run_count;
      for (const id of unchanged.run_ids) runIds.add(id);
    } else {
      const tally = await recordAll(context, transcripts.read([file.path]), overrides, onRead);
      await noteImported(context, file, tally);
      tally.addTo(counts);
      for (const id of tally.runIds) runIds.add(id);
    }
    onRead(file.bytes);
    done += file.bytes;
  }
  return { ...counts, runIds };
}

async function recordAll(
  context: Context,
  readings: AsyncIterable<Reading>,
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
