import type { Warning } from "../../core/errors.ts";
import type { Reading, Skip, TranscriptFile, TranscriptFiles } from "../../core/ports/machine.ts";
import type { Run, RunOutcome } from "../../core/records/run.ts";
import { count } from "../../core/wording.ts";

/** A run of an excluded project is reported as such, so that its file doesn't pass for one that was imported. */
export type ChosenReading = Reading | { excluded: Run };

/** What one import is to read, wherever its runs are then recorded. */
export interface ChosenTranscripts {
  files: TranscriptFile[];
  verdicts: ReadonlyMap<string, RunOutcome> | undefined;
  /** Files that could not be listed, and rows that hold no verdict. */
  skipped: Skip[];
  read(file: TranscriptFile): AsyncIterable<ChosenReading>;
  /** Complete once the files have been read. */
  warnings(): Warning[];
}

/** The files at `paths`, all of them. With no paths it is the hosts' history, but for the excluded projects. */
export async function chooseTranscripts(
  transcripts: TranscriptFiles,
  { paths, outcomes }: { paths?: string[] | undefined; outcomes?: string | undefined },
): Promise<ChosenTranscripts> {
  const places = paths ?? (await transcripts.defaultFolders());
  const listing = await transcripts.list(places);
  const verdicts = outcomes === undefined ? undefined : await transcripts.verdicts(outcomes);
  const files = listing.files.filter(({ path }) => path !== verdicts?.path);
  const isFruitless = files.length === 0 && !(verdicts && places.length === 0);
  const excluded = new Set<string>();

  return {
    files,
    verdicts: verdicts?.outcomes,
    skipped: [...listing.skipped, ...(verdicts?.skipped ?? [])],
    async *read({ path }) {
      for await (const reading of transcripts.read([path])) {
        if (paths === undefined && "run" in reading && (await transcripts.isExcluded(reading.run.project))) {
          excluded.add(reading.run.session_id);
          yield { excluded: reading.run };
        } else yield reading;
      }
    },
    warnings: () => [
      ...(isFruitless ? [nothingFound(places)] : []),
      ...(excluded.size > 0 ? [leftOut(excluded.size)] : []),
    ],
  };
}

function nothingFound(places: readonly string[]): Warning {
  const where = places.join(", ") || "your coding agents' history folders";
  return { code: "no_transcripts", message: `No transcript files were found in ${where}.` };
}

function leftOut(sessions: number): Warning {
  return {
    code: "project_paused",
    message: `Left out ${count(sessions, "session")} of paused projects. To take a project back in, run there: hardwon resume --project`,
  };
}
