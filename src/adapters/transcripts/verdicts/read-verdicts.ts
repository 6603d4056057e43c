import { cleanText } from "../../../core/clean-text.ts";
import { type Fields, fieldsOf, isFields } from "../../../core/fields.ts";
import type { Verdicts } from "../../../core/ports/machine.ts";
import type { RunOutcome } from "../../../core/records/run.ts";
import { outcomeIn } from "../../../hosts/reading/whole-run.ts";
import { MEGABYTE, readTextFile } from "../../files/read-text-file.ts";
import { recordsIn } from "../json/read-records.ts";
import { locatePath } from "../list-transcripts.ts";
import { Problems } from "../read-transcripts.ts";
import { fieldName, nameIn, type Row, refuse, VERDICT_COLUMNS } from "./row.ts";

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

const ID_LIST =
  /^(resolved|unresolved|succeeded|passed|failed|error|reverted|rolled_back)(?:_ids|_instances)?$/;
const DEEPEST = 16;

/** From a list of records, a map from names, or a harness's lists of ids. */
function jsonRows(path: string, text: string): Row[] {
  return [...recordsIn(text)].flatMap((record) => {
    if ("broken" in record) refuse(path, `line ${record.line}: ${record.broken}`);
    return "value" in record
      ? entriesIn(record.value, 0).map((fields) => ({ line: record.line, fields }))
      : [];
  });
}

function entriesIn(value: unknown, depth: number): Fields[] {
  if (depth > DEEPEST) return [];
  if (Array.isArray(value)) return value.flatMap((item) => entriesIn(item, depth + 1));
  const entries = Object.entries(fieldsOf(value));
  const fields = Object.fromEntries(entries.map(([key, item]) => [fieldName(key), item]));
  const lists = entries.flatMap(([key, ids]) => {
    const outcome = ID_LIST.exec(key)?.[1];
    return outcome && Array.isArray(ids) ? ids.map((id) => ({ id, outcome })) : [];
  });
  if (lists.length > 0) return lists;
  // A record that lacks its verdict is no map from names, whose numbers would pass for rewards.
  const isRecord = Object.keys(fields).some((name) => /^(?:session|instance|run|task)_id$/.test(name));
  if (nameIn(fields) !== undefined && VERDICT_COLUMNS.some((name) => name in fields)) return [fields];
  const nested = entries.flatMap(([id, item]): Fields[] => {
    if (isFields(item) && outcomeIn(item, VERDICT_COLUMNS)) return [{ id, ...item }];
    if (typeof item === "object") return entriesIn(item, depth + 1);
    return isRecord ? [] : [{ id, outcome: item }];
  });
  return isRecord && nested.length === 0 ? [fields] : nested;
}
