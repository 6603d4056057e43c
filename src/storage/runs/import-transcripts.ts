import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { TranscriptFile } from "../../core/ports/transcript-files.ts";
import type { ProjectIdentity } from "../../core/records/project.ts";
import { type ImportCounts, ImportTally } from "./import-tally.ts";
import { type RunOverrides, recordRun } from "./record-run.ts";

const LABEL = "Reading transcripts";

/**
 * Records what is new in `files`, part by part, so an import that is interrupted loses nothing and can be run again.
 * `runIds` are all the runs that the files hold, new or not.
 */
export async function importTranscripts(
  context: Context,
  machine: Machine,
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
  const identify = identifier(machine);
  const total = files.reduce((sum, file) => sum + file.bytes, 0);
  let done = 0;

  async function importFile({ path, bytes, stamp }: TranscriptFile): Promise<Iterable<string>> {
    const tally = new ImportTally();
    for await (const reading of machine.transcripts.read([path])) {
      if ("skipped" in reading) {
        tally.skipped.push(reading.skipped);
        continue;
      }
      const run = { ...reading.run, project: overrides.project ? {} : await identify(reading.run.project) };
      const recording = await recordRun(context, run, overrides);
      tally.add(run, recording);
      if (recording.change === "created" && run.started_at === undefined) warnOfDates(context);
      context.progress({ label: LABEL, done: done + Math.min(reading.bytes_read, bytes), total });
    }
    tally.addTo(counts);
    // A file with faults is read again next time, so that they are named again; so is a replay, whose original may go.
    if (tally.skipped.length === 0 && tally.runIds.size >= tally.sessions) {
      await context.store.runs.noteImportedFile({
        file_key: digest(path),
        stamp,
        run_ids: [...tally.runIds],
      });
    }
    return tally.runIds;
  }

  for (const file of files) {
    const unchanged = await runsIfUnchanged(context, file);
    counts.duplicates += new Set(unchanged?.map((run) => run.session_id)).size;
    for (const id of unchanged?.map((run) => run.id) ?? (await importFile(file))) runIds.add(id);
    done += file.bytes;
    context.progress({ label: LABEL, done, total });
  }
  return { ...counts, runIds };
}

/** The runs of a file that has not changed since it was imported, provided that none of them was erased. */
async function runsIfUnchanged(
  { store }: Context,
  { path, stamp }: TranscriptFile,
): Promise<{ id: string; session_id: string }[] | undefined> {
  const imported = await store.runs.importedFile(digest(path));
  if (imported?.stamp !== stamp) return undefined;
  const runs = await store.runs.get(imported.run_ids);
  return runs.length === imported.run_ids.length ? runs : undefined;
}

/** Adds what a run's folder says about its project, if the folder still exists. Each is looked at once. */
function identifier(machine: Machine): (shown: ProjectIdentity) => Promise<ProjectIdentity> {
  const folders = new Map<string, Promise<ProjectIdentity | undefined>>();
  return async (shown) => {
    if (shown.path === undefined) return shown;
    if (!folders.has(shown.path)) folders.set(shown.path, machine.workspaces.identify(shown.path));
    const found = await folders.get(shown.path);
    return { ...shown, ...found, remote: shown.remote ?? found?.remote };
  };
}

function warnOfDates(context: Context): void {
  context.warn({
    code: "observation_date_assumed",
    message: "Some transcripts don't say when they were made, so their runs are dated now.",
  });
}
