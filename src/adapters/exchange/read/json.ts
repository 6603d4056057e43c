import { CUT_OFF, type JsonRecord, mendJson } from "../../transcripts/json/json-record.ts";
import { recordsIn } from "../../transcripts/json/read-records.ts";
import type { Item } from "../reading.ts";

const OPENING = /^(?:\{\s*["'}/]|\[\s*(?:[{["\]/]|$))/;

export function looksLikeJson(text: string): boolean {
  const head = text.slice(0, 4096).replace(/^[ \t]*\/\/.*/gm, "");
  return OPENING.test(head.trimStart());
}

/** One JSON document, or several as a list. Comments and trailing commas may stand. `faults` names what was unreadable. */
export function readJson(text: string): { value?: unknown; faults: Item[] } {
  const strict = [...recordsIn(text)];
  const records = strict.some((record) => "broken" in record) ? [...recordsIn(mendJson(text))] : strict;
  const values = records.flatMap((record) => ("value" in record ? [record.value] : []));
  const faults = records.flatMap(faultIn);
  if (values.length === 0 && faults.length > 0) return { faults: faults.slice(0, 1) };
  const isList = values.length !== 1 || records.some((record) => "endOfList" in record) || faults.length > 0;
  return { value: isList ? values : values[0], faults };
}

function faultIn(record: JsonRecord): Item[] {
  if (!("broken" in record)) return [];
  const skipped = record.broken === CUT_OFF ? "it is cut off, and so not valid JSON" : "it is not valid JSON";
  return [{ at: `line ${record.line}`, skipped }];
}
