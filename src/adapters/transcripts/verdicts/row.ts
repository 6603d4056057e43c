import { HardwonError } from "../../../core/errors.ts";
import type { Fields } from "../../../core/fields.ts";
import { labelOf, VERDICT_FIELDS } from "../../../hosts/reading/whole-run.ts";

/** What a file says of one run, under field names in snake case. */
export interface Row {
  line: number;
  fields: Fields;
}

export const NAME_COLUMNS = [
  ...["session_id", "instance_id", "run_id", "task_id", "id"],
  ...["session", "instance", "run", "task", "file", "name"],
];
export const VERDICT_COLUMNS = [...VERDICT_FIELDS, "result", "status", "score"];

export function nameIn(fields: Fields): string | undefined {
  const column = NAME_COLUMNS.find((name) => nameOf(fields[name]) !== undefined);
  const [name, trial] = [nameOf(fields[column ?? ""]), nameOf(fields.trial)];
  if (column === undefined || name === undefined) return undefined;
  if (column === "task_id" && trial !== undefined) return `${asWhole(name)}/${asWhole(trial)}`;
  return /\.(?:jsonl?|traj)(?:\.gz)?$/i.test(name) ? labelOf(name.replaceAll("\\", "/")) : name;
}

function nameOf(value: unknown): string | undefined {
  return typeof value === "number" || (typeof value === "string" && value !== "") ? String(value) : undefined;
}

/** pandas writes a column of whole numbers as 1.0 once it has a gap. */
function asWhole(name: string): string {
  return name.replace(/^(\d+)\.0$/, "$1");
}

export function fieldName(heading: string): string {
  return heading
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[ -]+/g, "_")
    .toLowerCase();
}

export function refuse(path: string, problem: string): never {
  throw new HardwonError(
    "invalid_input",
    `outcomes: ${path} ${problem}.`,
    "Give each run's session_id or instance_id, and its outcome or whether it was resolved. Nothing was imported.",
  );
}
