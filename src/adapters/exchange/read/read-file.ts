import { readFile } from "node:fs/promises";
import { gunzipSync } from "node:zlib";
import { cleanText } from "../../../core/clean-text.ts";
import { codeOf, HardwonError } from "../../../core/errors.ts";
import { decodeText } from "../../decode-text.ts";
import { readLessonsDocument, readLessonsText } from "../lessons-file.ts";
import { type Item, type Reading, withUnixLines } from "../reading.ts";
import { readOwnSkill } from "../skill-file.ts";
import { readAceDocument, readAcePlaybook } from "./ace.ts";
import { looksLikeJson, readJson } from "./json.ts";
import { readMarkdown } from "./markdown.ts";
import { readMem0Document, readMem0Markdown } from "./mem0.ts";
import { readReasoningBank } from "./reasoning-bank.ts";
import { readSkill } from "./skill.ts";

/** A file that could not be read has no format, and an item that says why. */
export type FileReading = Reading | { format: undefined; items: Item[] };

const LARGEST = 256 * 1024 * 1024;
const GZIP = Buffer.from([0x1f, 0x8b]);
const IN_A_CODE_BLOCK = /^```\w*\n([\s\S]*)\n```$/;
const DATA_FILE = /\.(?:jsonl?|ya?ml|csv|tsv|xml|html?)$/i;

/** Reads a file in whichever format its content shows. Nothing that is wrong with it throws. */
export async function readImportFile(path: string): Promise<FileReading> {
  try {
    const bytes = await readFile(path);
    const isPacked = bytes.subarray(0, GZIP.length).equals(GZIP);
    return readImportText(
      decodeText(isPacked ? gunzipSync(bytes, { maxOutputLength: LARGEST }) : bytes),
      path,
    );
  } catch (error) {
    if (error instanceof HardwonError) return unread(error.message);
    if (error instanceof RangeError) return unread("it is too large, or nested too deeply");
    if (codeOf(error) === undefined) throw error;
    return unread(
      codeOf(error) === "ENOENT" ? "there is no such file" : `it can't be read (${codeOf(error)})`,
    );
  }
}

export function readImportText(saved: string, path: string): FileReading {
  if (isBinary(saved)) return unread("it is not text. If it is an archive, unpack it first");
  const text = cleanText(withUnixLines(saved));
  if (text.trim() === "") return unread("it is empty");
  const unfenced = IN_A_CODE_BLOCK.exec(text.trim())?.[1] ?? text;
  if (looksLikeJson(unfenced)) return readDocument(unfenced);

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

/** A stray NUL is damage to a text, and is cleaned like any other. */
function isBinary(text: string): boolean {
  return text.slice(0, 4096).split("\0").length > 2;
}

function readDocument(text: string): FileReading {
  const { value, faults } = readJson(text);
  if (value === undefined) return { format: undefined, items: faults };
  if (Array.isArray(value) && value.length === 0) return { format: "mem0", items: [] };
  const reading =
    readLessonsDocument(value) ??
    readAceDocument(value) ??
    readMem0Document(value) ??
    readReasoningBank(value);
  if (!reading) return unread("it is JSON, but not from mem0, ACE, a reasoning bank or Hardwon");
  return { ...reading, items: [...reading.items, ...faults] };
}

function unread(skipped: string): FileReading {
  return { format: undefined, items: [{ at: "", skipped }] };
}
