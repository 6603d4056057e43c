import { type Fields, fieldsOf, isFields } from "../json/fields.ts";
import { recordsIn } from "../json/read-records.ts";
import { outcomeIn } from "../outcome-in.ts";
import { fieldName, nameIn, type Row, refuse, VERDICT_COLUMNS } from "./row.ts";

const ID_LIST =
  /^(resolved|unresolved|succeeded|passed|failed|error|reverted|rolled_back)(?:_ids|_instances)?$/;
const DEEPEST = 16;

/** From a list of records, a map from names, or a harness's lists of ids. */
export function jsonRows(path: string, text: string): Row[] {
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
