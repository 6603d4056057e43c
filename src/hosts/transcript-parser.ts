import { type Fields, isFields } from "../core/fields.ts";
import { atif } from "./formats/atif.ts";
import { miniSweAgent } from "./formats/mini-swe-agent.ts";
import { isChatMessage, openaiChat } from "./formats/openai-chat.ts";
import { sweAgent } from "./formats/swe-agent.ts";
import type { DocumentFormat, LogFormat, LogReader, ReadNote } from "./host.ts";
import { HOSTS, histories } from "./index.ts";
import { HOST_NAMES, HOST_TITLES } from "./names.ts";
import type { ReadRun, RunBuilder } from "./reading/run-builder.ts";

/** The more particular come first. */
const DOCUMENT_FORMATS = [atif, sweAgent, miniSweAgent, openaiChat];
/** The first host's records are the least particular. */
const LOG_FORMATS = histories()
  .toReversed()
  .flatMap(({ formats }) => formats);

/** What people call the formats that can be read. */
export const FORMAT_TITLES = [
  ...HOST_NAMES.filter((name) => HOSTS[name].history).map((name) => HOST_TITLES[name]),
  ...DOCUMENT_FORMATS.map(({ title }) => title).toReversed(),
];

const PART_LENGTH = 2 * 1024 * 1024;
/** A longer list of chat messages is cut into several runs. */
const LONGEST_CHAT = 128 * 1024 * 1024;
const DEEPEST_WRAPPER = 3;

/** Whether a document is a log or a list of whole runs, which mean the same in pieces. Its open list comes last. */
export function isDivisible(piece: unknown, depth = 0): boolean {
  if (Array.isArray(piece)) return piece.every((item) => formatOf(item) !== undefined);
  if (!isFields(piece) || depth === DEEPEST_WRAPPER) return false;
  if (depth === 0 && LOG_FORMATS.some((format) => format.is_divisible && format.recognises(piece)))
    return true;
  return formatOf(piece) === undefined && isDivisible(Object.values(piece).at(-1), depth + 1);
}

function formatOf(value: unknown): DocumentFormat | undefined {
  return DOCUMENT_FORMATS.find((format) => format.recognises(asDocument(value)));
}

function asDocument(value: unknown): Fields {
  return isFields(value) ? value : { messages: value };
}

/** Turns one file's JSON values into runs. The content decides the format. */
export class TranscriptParser {
  /** Whether anything so far was in a known format. */
  recognised = false;
  private readonly path: string;
  private readonly readNote: ReadNote;
  private readonly readers = new Map<LogFormat, LogReader>();
  private log: { format: LogFormat; reader: LogReader } | undefined;
  /** The logged runs that have had records since the last flush. */
  private readonly unflushed = new Set<RunBuilder>();
  private messages: Fields[] = [];
  private heldLength = 0;

  constructor(path: string, readNote: ReadNote) {
    this.path = path;
    this.readNote = readNote;
  }

  /** The runs or parts that `value` completes, or undefined if it belongs to no transcript. */
  take(value: unknown, length: number): ReadRun[] | undefined {
    this.heldLength += length;
    if (isFields(value)) this.followFormat(value);
    const runs = this.log ? this.takeLogged(this.log.reader, value) : this.takeUnlogged(value);
    this.recognised ||= runs !== undefined;
    return runs;
  }

  /** All that is still held, at the end of a list or of the file. */
  flush(): ReadRun[] {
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
      this.log = { format, reader: this.readers.get(format) ?? format.open(this.path, this.readNote) };
      this.readers.set(format, this.log.reader);
    } else if (this.log && record.type === undefined && formatOf(record)) {
      this.log = undefined;
    }
  }

  private takeLogged(log: LogReader, value: unknown): ReadRun[] | undefined {
    if (!isFields(value)) return undefined;
    const runs = log.take(value);
    for (const run of runs) this.unflushed.add(run);
    if (this.heldLength < PART_LENGTH) return [];
    const isAtRest = runs.length > 0 && !runs.some((run) => run.midCall);
    return isAtRest || this.heldLength > 4 * PART_LENGTH ? this.flush() : [];
  }

  private takeUnlogged(value: unknown): ReadRun[] | undefined {
    if (this.messages.length === 0) this.heldLength = 0;
    const continues = this.messages.length > 0 && isFields(value) && ("role" in value || "output" in value);
    if (!isFields(value) || !(continues || isChatMessage(value))) return this.documentsIn(value, 0);
    this.messages.push(value);
    return this.heldLength > LONGEST_CHAT ? this.flush() : [];
  }

  /** Runs may be wrapped in lists and objects of any name. */
  private documentsIn(value: unknown, depth: number): ReadRun[] | undefined {
    if (value === null || typeof value !== "object" || depth > DEEPEST_WRAPPER) return undefined;
    const format = formatOf(value);
    if (format) return format.read(asDocument(value), this.path);
    const found = Object.values(value).map((inner) => this.documentsIn(inner, depth + 1));
    return found.some(Boolean) ? found.flatMap((runs) => runs ?? []) : undefined;
  }
}
