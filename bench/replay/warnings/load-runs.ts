import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { readTranscripts } from "../../../src/adapters/transcripts/read-transcripts.ts";
import type { Step } from "../../../src/core/records/run.ts";

/** One transcript's calls and whether each worked. The outputs are dropped, so no arm can see them. */
export interface ReplayedRun {
  path: string;
  project: string | undefined;
  steps: Pick<Step, "tool" | "input" | "ok">[];
}

/** In order of file name, so that the folds are the same on every machine. */
export async function loadRuns(folder: string): Promise<ReplayedRun[]> {
  const runs: ReplayedRun[] = [];
  for (const name of (await readdir(folder)).sort()) {
    const loaded: ReplayedRun = { path: join(folder, name), project: undefined, steps: [] };
    for await (const reading of readTranscripts([loaded.path])) {
      if (!("run" in reading)) continue;
      const { project, events } = reading.run;
      loaded.project ??= project.name ?? project.remote ?? project.path;
      for (const event of events) {
        if (event.type === "step" && !event.aborted)
          loaded.steps.push({ tool: event.tool, input: event.input, ok: event.ok });
      }
    }
    runs.push(loaded);
  }
  return runs;
}
