import { existsSync, readFileSync } from "node:fs";
import type { Reading } from "../../core/ports/machine.ts";
import { count } from "../../core/wording.ts";
import { isOtlp, readOtlp } from "../../hosts/formats/traces/otlp.ts";
import type { ReadRun } from "../../hosts/reading/run-builder.ts";
import { FORMAT_TITLES, isDivisible, TranscriptParser } from "../../hosts/transcript-parser.ts";
import { fileProblem } from "../files/unreadable-file.ts";
import type { JsonRecord } from "./json/json-record.ts";
import { readRecords } from "./json/read-records.ts";
import { listTranscripts } from "./list-transcripts.ts";
import { databaseAt, readDatabase } from "./read-database.ts";
import { readSpanFile, SPAN_FILE } from "./read-span-file.ts";

const UNKNOWN_FORMAT = `not a transcript in a known format (${FORMAT_TITLES.join(", ")}, OTLP)`;

/** The runs in these files and folders, and whatever had to be left out. Nothing is cleaned or masked yet. */
export async function* readTranscripts(paths: readonly string[]): AsyncIterable<Reading> {
  const { files, skipped } = await listTranscripts(paths);
  for (const skip of skipped) yield { skipped: skip };
  for (const { path, bytes } of files) {
    if (bytes === 0) yield { skipped: { path, reason: "is empty" } };
    else yield* readFile(path);
  }
}

async function* readFile(path: string): AsyncIterable<Reading> {
  const parser = new TranscriptParser(path, readNote);
  const problems = new Problems();
  const unknown = new Map<string, number>();
  let bytes_read = 0;
  // Whether the file has valid JSON that is no part of a transcript.
  let hasStrangers = false;

  function take(record: JsonRecord): Reading[] {
    let runs: ReadRun[] | undefined = [];
    const where = "line" in record ? `line ${record.line}` : "a message";
    if ("value" in record && isOtlp(record.value)) {
      const { spans, rejected } = readOtlp(record.value);
      for (const reason of rejected) problems.add(`${where}: ${reason}`);
      parser.recognised = true;
      return [{ spans }];
    }
    try {
      if ("broken" in record) problems.add(`${where}: ${record.broken}`);
      else runs = "value" in record ? parser.take(record.value, record.length) : parser.flush();
    } catch (error) {
      problems.add(`${where}: ${error instanceof RangeError ? "nested too deeply" : fileProblem(error)}`);
    }
    if (!runs) problems.add(`${where}: neither a run nor part of one`);
    hasStrangers ||= !runs;
    return (runs ?? []).map(({ unread = [], ...run }) => {
      for (const kind of unread) unknown.set(kind, (unknown.get(kind) ?? 0) + 1);
      return { run, bytes_read };
    });
  }

  const database = databaseAt(path);
  try {
    const records = database
      ? readDatabase(path, database)
      : SPAN_FILE.test(path)
        ? readSpanFile(path)
        : readRecords(path, { isDivisible, onRead: (bytes) => (bytes_read = bytes) });
    for await (const record of records) yield* take(record);
  } catch (error) {
    problems.add(fileProblem(error));
  }
  yield* take({ endOfList: true });
  for (const [kind, items] of unknown) problems.add(`${count(items, "item")} ${kind}`);
  // A host's database is there before its first session.
  const reasons =
    parser.recognised || database
      ? problems.reasons
      : [(!hasStrangers && problems.reasons[0]) || UNKNOWN_FORMAT];
  for (const reason of reasons) yield { skipped: { path, reason } };
}

function readNote(path: string): string | undefined {
  return existsSync(path) ? readFileSync(path, "utf8") : undefined;
}

const MOST_NAMED = 20;

/** What was wrong in one file. However much that is, it stays short enough to read. */
export class Problems {
  private readonly named: string[] = [];
  private total = 0;

  add(problem: string): void {
    if (++this.total <= MOST_NAMED) this.named.push(problem);
  }

  get reasons(): string[] {
    const unnamed = this.total - this.named.length;
    return unnamed > 0 ? [...this.named, `${count(unnamed, "more line")} could not be read`] : this.named;
  }
}
