import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTranscripts } from "../../../src/adapters/transcripts/read-transcripts.ts";
import type { StepEvent } from "../../../src/core/records/run.ts";

/** A row of `failures.tsv`. `session` is `project/file`. */
export interface FailureLabel {
  session: string;
  line: number;
  class: string;
}

/** A row of `lessons.jsonl`. One with a `line` is the known fix of the failure there. */
export interface LessonLabel {
  project: string;
  kind: string;
  lesson: string;
  expect: string[];
  session?: string;
  line?: number;
}

export interface Session {
  path: string;
  steps: StepEvent[];
  /** The step whose result is on this line of the file. */
  stepAt(line: number): StepEvent | undefined;
}

export function loadLabels(folder: string): { failures: FailureLabel[]; lessons: LessonLabel[] } {
  const rows = (name: string): string[] => readFileSync(join(folder, name), "utf8").trim().split("\n");
  const failures = rows("failures.tsv")
    .slice(1)
    .map((row) => {
      const [session = "", line, kind = ""] = row.split("\t");
      return { session, line: Number(line), class: kind };
    });
  return { failures, lessons: rows("lessons.jsonl").map((row) => JSON.parse(row)) };
}

export async function loadSession(path: string): Promise<Session> {
  const byKey = new Map<string, StepEvent>();
  for await (const reading of readTranscripts([path])) {
    for (const event of "run" in reading ? reading.run.events : [])
      if (event.type === "step") byKey.set(event.key, event);
  }
  const steps = [...byKey.values()];
  const lines = readFileSync(path, "utf8").split("\n");
  return {
    path,
    steps,
    stepAt(number) {
      const line = lines[number - 1] ?? "";
      // The end of a long process is reported under the id of the call that polled it.
      const endsThere = ({ ok, output }: StepEvent): boolean =>
        !ok && output !== "" && line.includes(JSON.stringify(output.trimEnd().slice(-200)).slice(1, -1));
      return steps.find(({ key }) => line.includes(`"${key}"`)) ?? steps.find(endsThere);
    },
  };
}
