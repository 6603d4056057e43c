import { cleanText } from "../../../core/clean-text.ts";
import { HardwonError } from "../../../core/errors.ts";
import { isDeeperThan } from "../../../core/fields.ts";
import { MEGABYTE, readTextFile } from "../../files/read-text-file.ts";
import { UnreadableFile } from "../../files/unreadable-file.ts";
import { CUT_OFF, type JsonRecord, mendJson } from "../../transcripts/json/json-record.ts";
import { recordsIn } from "../../transcripts/json/read-records.ts";
import { readLessonsDocument, readLessonsText } from "../lessons-file.ts";
import { type Item, type Reading, withUnixLines } from "../reading.ts";
import { readOwnSkill } from "../skill-file.ts";
import { readAceDocument, readAcePlaybook } from "./ace.ts";
import { readMarkdown } from "./markdown.ts";
import { readMem0Document, readMem0Markdown } from "./mem0.ts";
import { readReasoningBank } from "./reasoning-bank.ts";
import { readSkill } from "./skill.ts";

/** A file that could not be read has no format, and an item that says why. */
export type FileReading = Reading | { format: undefined; items: Item[] };

const LARGEST = 256 * MEGABYTE;
/** Markdown and YAML take far more time and memory to read than JSON does. */
const LARGEST_PROSE = 16 * MEGABYTE;
const DEEPEST_ITEM = 64;
const IN_A_CODE_BLOCK = /^```\w*\n([\s\S]*)\n```$/;
const DATA_FILE = /\.(?:jsonl?|ya?ml|csv|tsv|xml|html?)$/i;

/** Reads a file in whichever format its content shows. Nothing that is wrong with it throws. */
export async function readImportFile(path: string): Promise<FileReading> {
  try {
    const reading = readImportText(await readTextFile(path, LARGEST), path);
    return { ...reading, items: reading.items.map(unlessTooDeep) };
  } catch (error) {
    if (error instanceof UnreadableFile) return unread(`it ${error.problem}`);
    if (error instanceof HardwonError) return unread(error.message);
    if (error instanceof RangeError) return unread("it is nested too deeply");
    throw error;
  }
}

export function readImportText(saved: string, path: string): FileReading {
  if (isBinary(saved)) return unread("it is not text. If it is an archive, unpack it first");
  const text = cleanText(withUnixLines(saved));
  if (text.trim() === "") return unread("it is empty");
  const unfenced = IN_A_CODE_BLOCK.exec(text.trim())?.[1] ?? text;
  if (looksLikeJson(unfenced)) return readDocument(unfenced);
  if (text.length > LARGEST_PROSE)
    return unread(`it is too large: only JSON may hold more than ${LARGEST_PROSE / MEGABYTE} MB`);

  // Text copied from a web page has no-break spaces, after which "-" opens no bullet and "#" no heading.
  const prose = text.replaceAll("\u00a0", " ");
  const reading =
    readSkill(readOwnSkill(text) ? text : prose, path) ??
    readLessonsText(text) ??
    readMem0Markdown(prose) ??
    readAcePlaybook(prose);
  if (reading) return reading;
  return DATA_FILE.test(path) ? unread("it is in no format that can be imported") : readMarkdown(prose);
}

/** NULs alone are damage to a text, as a crash or a line appended in UTF-16 leaves them, and are cleaned like any other. */
function isBinary(text: string): boolean {
  const head = text.slice(0, 4096);
  const codes = head.replaceAll("\0", "").replaceAll("\x1b", "");
  return head.split("\0").length > 2 && cleanText(codes) !== codes;
}

function readDocument(text: string): FileReading {
  const { value, faults } = readJson(text);
  if (value === undefined) return { format: undefined, items: faults };
  if (Array.isArray(value) && value.length === 0) return { format: "mem0", items: [] };
  const reading = readCollections([value].flat()) ?? readMem0Document(value) ?? readReasoningBank(value);
  if (!reading) return unread("it is JSON, but not from mem0, ACE, a reasoning bank or Hardwon");
  return { ...reading, items: [...reading.items, ...faults] };
}

/** Lessons files or skillbooks: one, or several that were joined. */
function readCollections(documents: unknown[]): Reading | undefined {
  const readings = documents.map((document) => readLessonsDocument(document) ?? readAceDocument(document));
  const [first] = readings;
  if (!first || readings.includes(undefined)) return undefined;
  return { format: first.format, items: readings.flatMap((reading) => reading?.items ?? []) };
}

function unlessTooDeep(item: Item): Item {
  return isDeeperThan(DEEPEST_ITEM, item) ? { at: item.at, skipped: "it is nested too deeply" } : item;
}

function unread(skipped: string): FileReading {
  return { format: undefined, items: [{ at: "", skipped }] };
}

const OPENING = /^(?:\{\s*["'}/]|\[\s*(?:[{["\]/]|$))/;

function looksLikeJson(text: string): boolean {
  const head = text.slice(0, 4096).replace(/^[ \t]*\/\/.*/gm, "");
  return OPENING.test(head.trimStart());
}

/** One JSON document, or several as a list. Comments and trailing commas may stand. `faults` names what was unreadable. */
function readJson(text: string): { value?: unknown; faults: Item[] } {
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
