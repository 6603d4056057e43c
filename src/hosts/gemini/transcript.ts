import { createHash } from "node:crypto";
import { join } from "node:path";
import { type Fields, fieldsOf, listOf, outputOf, stringOf, textOf, timeOf } from "../../core/fields.ts";
import type { LogFormat, LogReader, ReadNote } from "../host.ts";
import { RunBuilder, shortDigest } from "../reading/run-builder.ts";
import { labelOf } from "../reading/whole-run.ts";
import { geminiResult } from "./result.ts";

const FINISHED = new Set(["success", "error", "cancelled"]);

/** Gemini CLI's sessions: one document, or a header followed by messages that are written again as they change. */
export const geminiTranscript: LogFormat = {
  recognises: (record) => isHeader(record) || record.type === "gemini",
  is_divisible: true,
  open: (path, readNote) => new GeminiReader(path, notedFolder(path, readNote)),
};

function isHeader(record: Fields): boolean {
  const isChat = listOf(record.messages).some((message) => "role" in message);
  return "sessionId" in record && ("projectHash" in record || ("startTime" in record && !isChat));
}

/** A rewind or a removal changes what the model sees and not what happened, so neither is followed. */
function messagesIn(record: Fields): Fields[] {
  const patch = fieldsOf(record.$patch);
  return [record, patch, ...[record.messages, fieldsOf(record.$set).messages, patch.updates].flatMap(listOf)];
}

/** Who spoke, and the kinds of the CLI's own notices. A patch to an earlier message has no type. */
const MESSAGE_TYPES = new Set(["user", "gemini", "model", "system", "info", "warning", "error", undefined]);

class GeminiReader implements LogReader {
  private readonly sessions = new Map<string, RunBuilder>();
  private readonly path: string;
  private readonly folder: string | undefined;
  private current: RunBuilder | undefined;
  private projectHash = "";

  constructor(path: string, folder: string | undefined) {
    this.folder = folder;
    this.path = path;
  }

  take(record: Fields): RunBuilder[] {
    const run = this.current && !isHeader(record) ? this.current : this.begin(record);
    for (const message of messagesIn(record)) {
      const occasion = { id: stringOf(message.id), at: timeOf(message.timestamp) };
      const text = stringOf(textOf(message.displayContent)) ?? textOf(message.content);
      if (message.type === "user" && !/^\/[\w:-]+$/.test(text)) run.say("user", text, occasion);
      if (message.type === "gemini" || message.type === "model") run.say("assistant", text, occasion);
      if (text !== "" && !MESSAGE_TYPES.has(stringOf(message.type))) run.unknownItem(message.type);
      for (const call of listOf(message.toolCalls)) this.takeCall(run, call, occasion.at);
    }
    return [run];
  }

  private begin(header: Fields): RunBuilder {
    const id = stringOf(header.sessionId) ?? `gemini-cli-${shortDigest(header).slice(0, 12)}`;
    const isSubagent = header.kind === "subagent";
    const parent = isSubagent ? /[\\/]chats[\\/]([^\\/]+)[\\/]/.exec(this.path)?.[1] : undefined;
    const { folder } = this;
    this.projectHash = stringOf(header.projectHash) ?? "";
    const unplaced = folder === undefined && this.projectHash !== "";
    this.current =
      this.sessions.get(id) ??
      new RunBuilder({
        source: "gemini-cli",
        session_id: parent ?? id,
        ...(isSubagent && { subagent: true, thread: id }),
        label: labelOf(this.path),
        started_at: timeOf(header.startTime),
        project: unplaced ? { name: nameForHash(this.projectHash) } : {},
      });
    this.current.worksIn(folder);
    this.sessions.set(id, this.current);
    return this.current;
  }

  private takeCall(run: RunBuilder, call: Fields, at: string | undefined): void {
    const id = stringOf(call.id);
    const name = stringOf(call.name);
    if (run.facts.project.path === undefined) {
      run.worksIn(folderWithHash(this.projectHash, Object.values(fieldsOf(call.args))));
      if (run.facts.project.path !== undefined) delete run.facts.project.name;
    }
    // A patch may bring only the result.
    if (name !== undefined) run.call(name, call.args, { id, at: timeOf(call.timestamp) ?? at });

    const status = stringOf(call.status);
    const finished = status === undefined ? Boolean(call.result) : FINISHED.has(status);
    const step = finished && run.awaiting(id);
    if (!step) return;
    const [part] = listOf([call.result].flat());
    const { output, error } = fieldsOf(fieldsOf(part?.functionResponse).response);
    const text = stringOf(outputOf(output ?? error), textOf(call.result), call.resultDisplay) ?? "";
    const result = geminiResult(step.tool, text, error && status !== "cancelled" ? "error" : status);
    if (result) run.answer(step, result);
    else run.unknownResult(step, text);
  }
}

const ABSOLUTE_PATH = /^(?:\/|[A-Za-z]:\\)[^\n]{1,1024}$/;

/** The project's folder, which newer versions note beside the `chats` folder. */
function notedFolder(transcript: string, readNote: ReadNote): string | undefined {
  const [, above] = /^(.*)[\\/]chats[\\/]/.exec(transcript) ?? [];
  return above ? readNote(join(above, ".project_root"))?.trim() : undefined;
}

/** A session names its folder only by a hash. A path that a tool was given may lie under the folder that has it. */
function folderWithHash(hash: string, values: unknown[]): string | undefined {
  return values
    .filter((value): value is string => typeof value === "string" && ABSOLUTE_PATH.test(value))
    .flatMap((path) => [...path.matchAll(/[\\/]|$/g)].map(({ index }) => path.slice(0, index)))
    .find((folder) => folderHash(folder) === hash);
}

function folderHash(folder: string): string {
  return createHash("sha256").update(folder).digest("hex");
}

/** What the project in `folder` is called in a session that shows only its hash. */
export function hashedName(folder: string): string {
  return nameForHash(folderHash(folder));
}

/** What a project is called while only its hash is known. */
function nameForHash(hash: string): string {
  return `gemini-${hash.slice(0, 12)}`;
}
