import type { Progress } from "../../core/context.ts";
import type { Warning } from "../../core/errors.ts";
import type { Machine } from "../../core/ports/machine.ts";
import type { Run, RunOutcome } from "../../core/records/run.ts";
import {
  addRecording,
  chooseTranscripts,
  emptyCounts,
  ImportTally,
  type Recording,
  screenEvent,
  screenRun,
  screenSpan,
  TraceImport,
} from "../../memory/index.ts";
import type { InputOf, OutputOf } from "../../operations/catalogue.ts";
import { projectLocator } from "./project-locator.ts";

interface Uploader {
  machine: Machine;
  post<Output>(operation: string, input: Record<string, unknown>): Promise<Output>;
  onProgress?: ((progress: Progress) => void) | undefined;
}

/** Keeps a request well within a server's default limit, even when every event is of the largest size. */
const EVENTS_PER_REQUEST = 100;

/** `transcript_import` for a server: files are read and masked here, and only their runs are sent. */
export async function uploadTranscripts(
  { machine, post, onProgress }: Uploader,
  { paths, outcomes, ...owner }: InputOf<"transcript_import">,
): Promise<OutputOf<"transcript_import"> & { warnings?: Warning[] }> {
  const chosen = await chooseTranscripts(machine.transcripts, { paths, outcomes });
  const counts = emptyCounts(chosen.skipped);
  const judged = new Set<string>();

  async function upload(read: Run): Promise<Recording[]> {
    const run = screenRun(read);
    const project = owner.project ?? (await projectOf(machine, run));
    const verdict = verdictOn(run, chosen.verdicts);
    const recordings: Recording[] = [];
    for (const events of partsOf(run)) {
      recordings.push(
        await post("run_record", { ...run, ...owner, project, events, outcome: verdict ?? run.outcome }),
      );
    }
    if (verdict && recordings.some(({ change }) => change !== "none")) judged.add(run.session_id);
    return recordings;
  }

  const traces = new TraceImport(async ({ spans, ended }) => {
    const { project, user_id } = owner;
    return (
      await post<OutputOf<"trace_record">>("trace_record", {
        project,
        user_id,
        spans: spans.map(screenSpan),
        ended,
      })
    ).recordings;
  });
  for (const [done, file] of chosen.files.entries()) {
    onProgress?.({ label: "Sending transcripts", done, total: chosen.files.length });
    (await ImportTally.of(chosen.read(file), traces, upload)).addTo(counts);
  }
  for (const recording of await traces.end()) addRecording(counts, recording);
  const warnings = chosen.warnings();
  return { ...counts, verdicts: judged.size, ...(warnings.length > 0 && { warnings }) };
}

async function projectOf({ workspaces }: Machine, { project }: Run): Promise<string | undefined> {
  const found = project.path === undefined ? {} : await workspaces.identify(project.path);
  // The checkout that is there now may be another repository than the one that the transcript names.
  return projectLocator(project.remote ? project : { ...project, ...found });
}

function verdictOn(
  { session_id, label }: Run,
  outcomes: ReadonlyMap<string, RunOutcome> | undefined,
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
