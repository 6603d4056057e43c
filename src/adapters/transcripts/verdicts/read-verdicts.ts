import { cleanText } from "../../../core/clean-text.ts";
import type { Verdicts } from "../../../core/ports/transcript-files.ts";
import type { RunOutcome } from "../../../core/records/run.ts";
import { MEGABYTE, readTextFile } from "../../read-text-file.ts";
import { locatePath } from "../locate-path.ts";
import { outcomeIn } from "../outcome-in.ts";
import { Problems } from "../problems.ts";
import { jsonRows } from "./json-rows.ts";
import { nameIn, type Row, refuse, VERDICT_COLUMNS } from "./row.ts";

const LARGEST = 128 * MEGABYTE;

/** Verdicts by run, from a table or from JSON. Of two that disagree the later counts, and the earlier is named. */
export async function readVerdicts(named: string): Promise<Verdicts & { path: string }> {
  const path = await locatePath("outcomes", named);
  const verdicts = new Map<string, { outcome: RunOutcome; line: number }>();
  const problems = new Problems();
  for (const { line, fields } of await rowsOf(path)) {
    const [name, outcome] = [nameIn(fields), outcomeIn(fields, VERDICT_COLUMNS)];
    if (name === undefined) problems.add(`line ${line}: names no run`);
    else if (!outcome) problems.add(`line ${line}: has no verdict such as true, false, succeeded or failed`);
    else {
      const earlier = verdicts.get(name);
      if (earlier && outcome === "unknown") continue;
      if (earlier && earlier.outcome !== "unknown" && earlier.outcome !== outcome) {
        problems.add(`line ${earlier.line}: line ${line} gives the same run another verdict`);
      }
      verdicts.set(name, { outcome, line });
    }
  }
  if (verdicts.size === 0) refuse(path, ["holds no verdicts", ...problems.reasons.slice(0, 1)].join("; "));
  return {
    path,
    outcomes: new Map([...verdicts].map(([name, { outcome }]) => [name, outcome])),
    skipped: problems.reasons.map((reason) => ({ path, reason })),
  };
}

async function rowsOf(path: string): Promise<Row[]> {
  const text = await readTextFile(path, LARGEST);
  if (/^\s*[[{]/.test(text) || /\.jsonl?(?:\.gz)?$/i.test(path)) return jsonRows(path, text);
  const { csvRows } = await import("./csv-rows.ts");
  return csvRows(path, cleanText(text));
}
