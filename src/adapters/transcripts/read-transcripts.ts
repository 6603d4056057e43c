import { type Fields, isFields } from "../../core/fields.ts";
import type { Reading } from "../../core/ports/machine.ts";
import type { Run } from "../../core/records/run.ts";
import { fileProblem } from "../unreadable-file.ts";
import { atif } from "./formats/atif.ts";
import { claudeCode } from "./formats/claude-code.ts";
import { codex } from "./formats/codex.ts";
import { codexStream } from "./formats/codex-stream.ts";
import type { DocumentFormat, LogFormat, LogReader } from "./formats/format.ts";
import { geminiCli } from "./formats/gemini-cli.ts";
import { miniSweAgent } from "./formats/mini-swe-agent.ts";
import { isChatMessage, openaiChat } from "./formats/openai-chat.ts";
import { sweAgent } from "./formats/swe-agent.ts";
import { type JsonRecord, LARGEST_VALUE } from "./json/json-record.ts";
import { readRecords } from "./json/read-records.ts";
import { listTranscripts } from "./list-transcripts.ts";
import { Problems } from "./problems.ts";
import type { RunBuilder } from "./run-builder.ts";

const UNKNOWN_FORMAT =
  "not a transcript in a known format (Claude Code, Codex CLI, Gemini CLI, OpenAI chat, mini-swe-agent, SWE-agent, ATIF)";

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
  const parser = new TranscriptParser(path);
  const problems = new Problems();
  let bytes_read = 0;
  // Whether the file has valid JSON that is no part of a transcript.
  let hasStrangers = false;

  function take(record: JsonRecord): Reading[] {
    let runs: Run[] | undefined = [];
    const where = "line" in record ? `line ${record.line}` : "a message";
    try {
      if ("broken" in record) problems.add(`${where}: ${record.broken}`);
      else runs = "value" in record ? parser.take(record.value, record.length) : parser.flush();
    } catch (error) {
      problems.add(`${where}: ${error instanceof RangeError ? "nested too deeply" : fileProblem(error)}`);
    }
    if (!runs) problems.add(`${where}: neither a run nor part of one`);
    hasStrangers ||= !runs;
    return (runs ?? []).map((run) => ({ run, bytes_read }));
  }

  try {
    for await (const record of readRecords(path, { isDivisible, onRead: (bytes) => (bytes_read = bytes) }))
      yield* take(record);
  } catch (error) {
    problems.add(fileProblem(error));
  }
  yield* take({ endOfList: true });
  const reasons = parser.recognised
    ? problems.reasons
    : [(!hasStrangers && problems.reasons[0]) || UNKNOWN_FORMAT];
  for (const reason of reasons) yield { skipped: { path, reason } };
}

/** The more particular come first. */
const DOCUMENT_FORMATS = [atif, sweAgent, miniSweAgent, openaiChat];
const LOG_FORMATS = [geminiCli, codex, codexStream, claudeCode];

const PART_LENGTH = 2 * 1024 * 1024;
const DEEPEST_WRAPPER = 3;

/** Whether a document is a log or a list of whole runs, which mean the same in pieces. Its open list comes last. */
function isDivisible(piece: unknown, depth = 0): boolean {
  if (Array.isArray(piece)) return piece.every((item) => formatOf(item) !== undefined);
  if (!isFields(piece) || depth === DEEPEST_WRAPPER) return false;
  if (depth === 0 && geminiCli.recognises(piece)) return true;
  return formatOf(piece) === undefined && isDivisible(Object.values(piece).at(-1), depth + 1);
}

function formatOf(value: unknown): DocumentFormat | undefined {
  return DOCUMENT_FORMATS.find((format) => format.recognises(asDocument(value)));
}

function asDocument(value: unknown): Fields {
  return isFields(value) ? value : { messages: value };
}

/** Turns one file's JSON values into runs. The content decides the format. */
class TranscriptParser {
  /** Whether anything so far was in a known format. */
  recognised = false;
  private readonly path: string;
  private readonly readers = new Map<LogFormat, LogReader>();
  private log: { format: LogFormat; reader: LogReader } | undefined;
  /** The logged runs that have had records since the last flush. */
  private readonly unflushed = new Set<RunBuilder>();
  private messages: Fields[] = [];
  private heldLength = 0;

  constructor(path: string) {
    this.path = path;
  }

  /** The runs or parts that `value` completes, or undefined if it belongs to no transcript. */
  take(value: unknown, length: number): Run[] | undefined {
    this.heldLength += length;
    if (isFields(value)) this.followFormat(value);
    const runs = this.log ? this.takeLogged(this.log.reader, value) : this.takeUnlogged(value);
    this.recognised ||= runs !== undefined;
    return runs;
  }

  /** All that is still held, at the end of a list or of the file. */
  flush(): Run[] {
    const { messages } = this;
    const parts = [...this.unflushed].flatMap((run) => run.takePart());
    this.messages = [];
    this.unflushed.clear();
    this.heldLength = 0;
    return [...(this.documentsIn({ messages }, 0) ?? []), ...parts];
  }

  /** Files of several hosts may have been joined into one. Nothing interrupts a list of chat messages. */
  private followFormat(record: Fields): void {
    if (this.messages.length > 0 || this.log?.format.recognises(record)) return;
    const format = LOG_FORMATS.find((candidate) => candidate.recognises(record));
    if (format) {
      this.log = { format, reader: this.readers.get(format) ?? format.open(this.path) };
      this.readers.set(format, this.log.reader);
    } else if (this.log && record.type === undefined && formatOf(record)) {
      this.log = undefined;
    }
  }

  private takeLogged(log: LogReader, value: unknown): Run[] | undefined {
    if (!isFields(value)) return undefined;
    const runs = log.take(value);
    for (const run of runs) this.unflushed.add(run);
    if (this.heldLength < PART_LENGTH) return [];
    const isAtRest = runs.length > 0 && !runs.some((run) => run.midCall);
    return isAtRest || this.heldLength > 4 * PART_LENGTH ? this.flush() : [];
  }

  private takeUnlogged(value: unknown): Run[] | undefined {
    if (this.messages.length === 0) this.heldLength = 0;
    const continues = this.messages.length > 0 && isFields(value) && ("role" in value || "output" in value);
    if (!isFields(value) || !(continues || isChatMessage(value))) return this.documentsIn(value, 0);
    this.messages.push(value);
    return this.heldLength > LARGEST_VALUE ? this.flush() : [];
  }

  /** Runs may be wrapped in lists and objects of any name. */
  private documentsIn(value: unknown, depth: number): Run[] | undefined {
    if (value === null || typeof value !== "object" || depth > DEEPEST_WRAPPER) return undefined;
    const format = formatOf(value);
    if (format) return format.read(asDocument(value), this.path);
    const found = Object.values(value).map((inner) => this.documentsIn(inner, depth + 1));
    return found.some(Boolean) ? found.flatMap((runs) => runs ?? []) : undefined;
  }
}
