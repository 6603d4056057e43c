import { readFile } from "node:fs/promises";
import { cleanText } from "../../core/clean-text.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import type { Verdicts } from "../../core/ports/transcript-files.ts";
import { decodeText } from "../decode-text.ts";
import { type Fields, fieldsOf, isFields } from "./json/fields.ts";
import { readRecords } from "./json/read-records.ts";
import { fileProblem, locatePath } from "./locate-path.ts";
import { outcomeIn, outcomeOf, VERDICT_FIELDS } from "./outcome-in.ts";
import { labelOf } from "./whole-run.ts";

const NAME_FIELDS = [
  "session_id",
  "instance_id",
  "run_id",
  "task_id",
  "id",
  "session",
  "instance",
  "run",
  "task",
  "file",
  "name",
];
const COLUMNS = [...VERDICT_FIELDS, "result", "status", "score"];
const ID_LIST =
  /^(resolved|unresolved|succeeded|passed|failed|error|reverted|rolled_back)(?:_ids|_instances)?$/;

interface Row {
  line: number;
  fields: Fields;
}

/** Verdicts by run, from a table, a list of records, a map from names, or a harness's lists of ids. */
export async function readVerdicts(named: string): Promise<Verdicts & { path: string }> {
  const path = await locatePath("outcomes", named);
  const text = await readFile(path).then(decodeText, (error) => refuse(path, fileProblem(error)));
  const rows = /^\s*[[{]/.test(text) ? await jsonRows(path) : await csvRows(path, cleanText(text));

  const verdicts: Verdicts = { outcomes: new Map(), skipped: [] };
  for (const { line, fields } of rows) {
    const name = nameIn(fields);
    const outcome = outcomeIn(fields, COLUMNS);
    const lack =
      name === undefined ? "names no run" : "has no verdict such as true, false, succeeded or failed";
    if (name !== undefined && outcome !== undefined) verdicts.outcomes.set(name, outcome);
    else verdicts.skipped.push({ path, reason: `line ${line}: ${lack}` });
  }
  if (verdicts.outcomes.size > 0) return { path, ...verdicts };
  return refuse(
    path,
    ["holds no verdicts", ...verdicts.skipped.slice(0, 1).map((skip) => skip.reason)].join("; "),
  );
}

async function csvRows(path: string, text: string): Promise<Row[]> {
  const { parse } = await import("csv-parse/sync");
  // Excel may name the separator on a line of its own.
  const table = text.replace(/^sep=.(?=\r?\n)/, "");
  const head = table.slice(0, 4096);
  const [delimiter] = [",", ";", "\t", "|"].sort((a, b) => head.split(b).length - head.split(a).length);
  const rows: { line: number; cells: string[] }[] = [];
  try {
    parse(table, {
      delimiter,
      record_delimiter: ["\r\n", "\n", "\r"],
      relax_column_count: true,
      relax_quotes: true,
      trim: true,
      on_record: (cells, { lines }) => {
        if (cells.some(Boolean)) rows.push({ line: lines, cells });
        return null;
      },
    });
  } catch (error) {
    refuse(path, `is not valid CSV: ${messageOf(error)}`);
  }
  // A title may stand above the heading, and the heading may be missing.
  const heading = rows.findIndex(({ cells }) => isHeading(cells.map(fieldName)));
  if (heading === -1 && rows.length > 0 && outcomeOf(rows[0]?.cells[1]) === undefined) {
    refuse(path, `has none of the columns ${COLUMNS.join(", ")}`);
  }
  const names = rows[heading]?.cells.map(fieldName) ?? ["id", "outcome"];
  return rows.slice(heading + 1).map(({ line, cells }) => ({
    line,
    fields: { name: cells[0], ...Object.fromEntries(names.map((name, column) => [name, cells[column]])) },
  }));
}

/** Words such as "resolved" are both headings and verdicts, so one of them alone doesn't make a heading. */
function isHeading(names: string[]): boolean {
  const verdict = names.find((name) => COLUMNS.includes(name));
  if (verdict === undefined || names.filter(Boolean).length < 2) return false;
  return outcomeOf(verdict) === undefined || names.some((name) => NAME_FIELDS.includes(name));
}

async function jsonRows(path: string): Promise<Row[]> {
  const rows: Row[] = [];
  for await (const record of readRecords(path)) {
    if ("broken" in record) refuse(path, `line ${record.line}: ${record.broken}`);
    if (!("value" in record)) continue;
    for (const fields of recordsIn(record.value)) rows.push({ line: record.line, fields });
  }
  return rows;
}

function recordsIn(value: unknown): Fields[] {
  if (Array.isArray(value)) return value.flatMap(recordsIn);
  const entries = Object.entries(fieldsOf(value));
  const fields = Object.fromEntries(entries.map(([key, item]) => [fieldName(key), item]));
  const lists = entries.flatMap(([key, ids]) => {
    const outcome = ID_LIST.exec(key)?.[1];
    return outcome && Array.isArray(ids) ? ids.map((id) => ({ id, outcome })) : [];
  });
  if (lists.length > 0) return lists;
  if (nameIn(fields) !== undefined && COLUMNS.some((name) => name in fields)) return [fields];
  return entries.flatMap(([id, item]): Fields[] => {
    if (isFields(item) && outcomeIn(item, COLUMNS)) return [{ id, ...item }];
    return typeof item === "object" ? recordsIn(item) : [{ id, outcome: item }];
  });
}

function nameIn(fields: Fields): string | undefined {
  const name = NAME_FIELDS.map((field) => fields[field]).find(
    (value) => typeof value === "number" || (typeof value === "string" && value !== ""),
  );
  if (name === undefined) return undefined;
  if (name === fields.task_id && fields.trial !== undefined) return `${name}/${fields.trial}`;
  return /\.(?:jsonl?|traj)$/.test(String(name)) ? labelOf(String(name)) : String(name);
}

function fieldName(heading: string): string {
  return heading
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[ -]+/g, "_")
    .toLowerCase();
}

function refuse(path: string, problem: string): never {
  throw new HardwonError(
    "invalid_input",
    `outcomes: ${path} ${problem}.`,
    "Give each run's session_id or instance_id, and its outcome or whether it was resolved. Nothing was imported.",
  );
}
