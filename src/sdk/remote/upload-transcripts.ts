import { nameOf } from "../../conditions/project-aliases.ts";
import type { Progress } from "../../core/context.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { Run, RunOutcome } from "../../core/records/run.ts";
import type { InputOf, OutputOf } from "../../operations/catalogue.ts";
import { type ImportCounts, ImportTally } from "../../storage/runs/import-tally.ts";
import type { Recording } from "../../storage/runs/record-run.ts";
import { screenEvent, screenRun } from "../../storage/runs/screen-run.ts";

export interface Uploader {
  machine: Machine;
  send(input: Record<string, unknown>): Promise<Recording>;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Keeps a request well within a server's default limit, even when every event is of the largest size. */
const EVENTS_PER_REQUEST = 100;

/** `transcript_import` for a server: files are read and masked here, and only their runs are sent. */
export async function uploadTranscripts(
  { machine, send, onProgress }: Uploader,
  { paths, outcomes, ...owner }: InputOf<"transcript_import">,
): Promise<OutputOf<"transcript_import">> {
  const listing = await machine.transcripts.list(paths ?? (await machine.transcripts.defaultFolders()));
  const verdicts = outcomes === undefined ? undefined : await machine.transcripts.verdicts(outcomes);
  const files = listing.files.filter(({ path }) => path !== verdicts?.path);
  const skipped = [...listing.skipped, ...(verdicts?.skipped ?? [])];
  const counts: ImportCounts = {
    runs: 0,
    updated: 0,
    duplicates: 0,
    tool_calls: 0,
    failed_calls: 0,
    skipped,
  };
  const judged = new Set<string>();

  for (const [done, { path }] of files.entries()) {
    onProgress?.({ label: "Sending transcripts", done, total: files.length });
    const tally = new ImportTally();
    for await (const reading of machine.transcripts.read([path])) {
      if ("skipped" in reading) {
        tally.skipped.push(reading.skipped);
        continue;
      }
      const run = screenRun(reading.run);
      const project = owner.project ?? (await projectOf(machine, run));
      const verdict = verdictOn(run, verdicts?.outcomes);
      for (const events of partsOf(run)) {
        const recording = await send({ ...run, ...owner, project, events, outcome: verdict ?? run.outcome });
        tally.add(run, recording);
        if (verdict && recording.change !== "none") judged.add(run.session_id);
      }
    }
    tally.addTo(counts);
  }
  return { ...counts, verdicts: judged.size };
}

async function projectOf({ workspaces }: Machine, { project }: Run): Promise<string | undefined> {
  const found = project.path === undefined ? {} : await workspaces.identify(project.path);
  return nameOf({ ...project, ...found, ...(project.remote && { remote: project.remote }) });
}

function verdictOn(
  { session_id, label }: Run,
  outcomes: Map<string, RunOutcome> | undefined,
): RunOutcome | undefined {
  return outcomes?.get(session_id) ?? outcomes?.get(label ?? session_id);
}

/** A run that has no id of its own is known by its events, so it goes whole. */
function partsOf(run: Run): Run["events"][] {
  const events = run.events.map(screenEvent);
  if (run.named_by || events.length === 0) return [events];
  return Array.from({ length: Math.ceil(events.length / EVENTS_PER_REQUEST) }, (_, part) =>
    events.slice(part * EVENTS_PER_REQUEST, (part + 1) * EVENTS_PER_REQUEST),
  );
}
