import { parse } from "unbash";
import {
  type Fields,
  fieldsOf,
  integerOf,
  isFields,
  listOf,
  outputOf,
  stringOf,
  textOf,
  timeOf,
} from "../../core/fields.ts";
import type { StepEvent } from "../../core/records/run.ts";
import { isHostedCall, responseCall } from "../formats/openai-chat.ts";
import type { LogFormat, LogReader } from "../host.ts";
import { between } from "../reading/own-words.ts";
import { aborted, exited } from "../reading/result.ts";
import { RunBuilder, shortDigest } from "../reading/run-builder.ts";
import { labelOf } from "../reading/whole-run.ts";
import { codexResult } from "./result.ts";

const TOOL_ITEMS = new Set(["file_change", "mcp_tool_call", "collab_tool_call", "web_search"]);

/** The stream of `codex exec --json`. It gives no task, folder or time, and a file may hold several threads. */
export const codexStream: LogFormat = {
  recognises: ({ type }) => type === "thread.started",
  open: (path) => new CodexStreamReader(path),
};

class CodexStreamReader implements LogReader {
  private readonly threads = new Map<string, RunBuilder>();
  private readonly path: string;
  private current: RunBuilder | undefined;
  /** Items are numbered from 0 again when a thread is resumed, so each is known by all that led up to it. */
  private history = "";

  constructor(path: string) {
    this.path = path;
  }

  take(record: Fields): RunBuilder[] {
    if (record.type === "thread.started") this.begin(record);
    if (record.type !== "item.completed" || !this.current) return [];
    this.history = shortDigest([this.history, record.item]);
    takeItem(this.current, { ...fieldsOf(record.item), id: this.history });
    return [this.current];
  }

  private begin(header: Fields): void {
    const session_id = stringOf(header.thread_id) ?? `codex-${shortDigest(this.path).slice(0, 12)}`;
    this.current =
      this.threads.get(session_id) ??
      new RunBuilder({ source: "codex", session_id, label: labelOf(this.path) });
    this.threads.set(session_id, this.current);
    this.history = "";
  }
}

function takeItem(run: RunBuilder, item: Fields & { id: string }): void {
  const { id, type, text, tool, status, error, result, ...input } = item;
  if (type === "agent_message") run.say("assistant", textOf(text), { id });
  if (type === "command_execution") takeCommand(run, item, undefined);
  if (typeof type !== "string" || !TOOL_ITEMS.has(type)) return;
  run.call(stringOf(tool) ?? type, item.arguments ?? input, { id });
  const { content, structured_content } = fieldsOf(result);
  const output = stringOf(fieldsOf(error).message, textOf(content)) ?? outputOf(structured_content);
  const step = run.awaiting(id);
  if (step) run.answer(step, { output, ok: status !== "failed" });
}

/** Takes a command that Codex reports as one item, with its result. */
function takeCommand(run: RunBuilder, item: Fields, at: string | undefined): void {
  if (item.command === undefined) return;
  const id = stringOf(item.id);
  run.call("shell", typeof item.command === "string" ? shellArguments(item.command) : item.command, {
    id,
    at,
  });
  const step = run.awaiting(id);
  const output = textOf(item.aggregated_output);
  const code = item.status === "declined" ? undefined : integerOf(item.exit_code);
  if (step) run.answer(step, code === undefined ? aborted(output) : exited(code, output));
}

/** Codex quotes the script that it hands to a shell. This undoes that, and leaves any other line as it is. */
function shellArguments(line: string): string | string[] {
  const [statement, ...others] = parse(line).commands;
  const command = statement?.command;
  if (others.length > 0 || command?.type !== "Command") return line;
  const words = [command.name, ...command.suffix].map((word) => (word?.type === "Word" ? word.value : ""));
  return words.length === 3 && /sh$/.test(words[0] ?? "") && /^-l?c$/.test(words[1] ?? "") ? words : line;
}

const ENVELOPES = new Set(["session_meta", "response_item", "event_msg", "turn_context"]);
const HEADER_FIELDS = new Set(["instructions", "git", "cwd", "originator", "cli_version", "model"]);
const RANDOM_CALL_ID = /^call_(?=.*[a-z])(?=.*[A-Z])[A-Za-z0-9]{20,}$/;

/** Codex CLI's rollouts, with each item in an envelope or (in early versions) bare. */
export const codexRollout: LogFormat = {
  recognises: (record) =>
    (ENVELOPES.has(stringOf(record.type) ?? "") && isFields(record.payload)) ||
    record.record_type === "state" ||
    isBareHeader(record),
  open: readRollouts,
};

/** Rollouts may have been joined into one file. */
function readRollouts(path: string): LogReader {
  let rollout = new RolloutReader(path);
  return {
    take(record) {
      if (rollout.isEndedBy(record)) rollout = new RolloutReader(path);
      return rollout.take(record);
    },
  };
}

function headerIn(record: Fields): Fields | undefined {
  if (record.type !== "session_meta") return isBareHeader(record) ? record : undefined;
  return isFields(record.payload) ? record.payload : record;
}

/** The number of the process that a poll asks about. */
function processOf({ input }: StepEvent): string {
  const { session_id } = fieldsOf(input);
  return String(integerOf(session_id) ?? stringOf(session_id));
}

function isBareHeader({ id, timestamp, ...rest }: Fields): boolean {
  return (
    typeof id === "string" &&
    typeof timestamp === "string" &&
    Object.keys(rest).every((key) => HEADER_FIELDS.has(key))
  );
}

class RolloutReader implements LogReader {
  private readonly run: RunBuilder;
  /** Commands that outlived their call, by process number. Later polls bring the rest of their output. */
  private readonly running = new Map<string, StepEvent>();
  /** The ids of the session and of those whose history it repeats. */
  private readonly lineage = new Set<unknown>([undefined]);
  private hasBegun = false;
  private lastTool = "";

  constructor(path: string) {
    this.run = new RunBuilder({ source: "codex", session_id: "", label: labelOf(path) });
  }

  /** Whether the record starts another session, which takes an id and a time of its own. */
  isEndedBy(record: Fields): boolean {
    const { id, timestamp } = headerIn(record) ?? {};
    return this.hasBegun && !this.lineage.has(id) && timeOf(timestamp, record.timestamp) !== undefined;
  }

  take(record: Fields): RunBuilder[] {
    const item = isFields(record.payload) ? record.payload : record;
    const at = timeOf(record.timestamp);
    const header = headerIn(record);
    if (header) this.takeHeader(header);
    this.run.facts.session_id ||= `codex-${shortDigest(record).slice(0, 12)}`;

    if (record.type === "turn_context") this.run.worksIn(stringOf(item.cwd));
    else if (record.type === "response_item" || item === record) this.takeItem(item, at);
    // When the model works through scripts, the commands that those run appear only as events.
    else if (item.type === "item_completed" && this.lastTool === "exec")
      takeCommand(this.run, fieldsOf(item.item), at);
    return [this.run];
  }

  /** A fork repeats its parent's header after its own, so only the first counts. */
  private takeHeader(header: Fields): void {
    const { facts } = this.run;
    for (const id of [header.id, header.forked_from_id, header.parent_thread_id]) this.lineage.add(id);
    const parent_id = stringOf(header.forked_from_id);
    if (parent_id) facts.forked_from = [...(facts.forked_from ?? []), parent_id];
    this.run.ancestor = facts.forked_from?.at(-1) ?? this.run.ancestor ?? stringOf(header.id);
    if (facts.session_id !== "") return;
    const id = stringOf(header.id, header.session_id);
    const { subagent } = fieldsOf(header.source);
    const spawn = fieldsOf(fieldsOf(subagent).thread_spawn);
    const parent = subagent
      ? stringOf(header.session_id, header.parent_thread_id, spawn.parent_thread_id)
      : undefined;
    const { branch, repository_url } = fieldsOf(header.git);
    facts.session_id = parent ?? id ?? "";
    if (subagent) Object.assign(facts, { subagent: true, thread: id });
    facts.started_at = timeOf(header.timestamp);
    facts.project.remote = stringOf(repository_url);
    if (typeof branch === "string") facts.environment["git.branch"] = branch;
    this.run.worksIn(stringOf(header.cwd));
  }

  private takeItem(item: Fields, at: string | undefined): void {
    const call = responseCall(item);
    this.hasBegun ||= call !== undefined || item.role !== undefined;
    if (call) {
      this.lastTool = call.tool;
      this.run.call(call.tool, call.input, {
        id: call.id,
        at,
        nonce: RANDOM_CALL_ID.exec(call.id ?? "")?.[0],
      });
      const step = isHostedCall(item) && this.run.awaiting(call.id);
      if (step) this.run.answer(step, { output: "", ok: item.status !== "failed" });
    } else if (stringOf(item.type)?.endsWith("_output")) this.takeOutput(item);
    else if (item.role === "assistant") this.run.say("assistant", textOf(item.content), { at });
    else if (item.role === "user") {
      const parts = typeof item.content === "string" ? [item.content] : listOf(item.content);
      for (const part of parts) this.takeUserText(textOf(part), at);
    }
  }

  private takeUserText(text: string, at: string | undefined): void {
    const context = between(text, "<environment_context>", "</environment_context>") ?? "";
    const shell = /<shell>([\w.-]+)<\/shell>/.exec(context)?.[1];
    if (shell) this.run.facts.environment.shell = shell;
    this.run.worksIn(/(?:<cwd>|Current working directory: )([^<\n]+)/.exec(context)?.[1]);
    if (!/^<\/?image\b[^\n]*>$/.test(text)) this.run.say("user", text, { at });
  }

  private takeOutput(item: Fields): void {
    const call = this.run.awaiting(stringOf(item.call_id));
    if (!call) return;
    const { running, ...result } = codexResult(call.tool, item.output);
    const polled = call.tool === "write_stdin" ? processOf(call) : undefined;
    const command = this.running.get(polled ?? "");
    if (polled !== undefined && command) {
      command.output += result.output;
      this.run.answer(call, { output: "", ok: true });
      if (running !== undefined) return;
      this.running.delete(polled);
      this.run.answer(command, { ...result, output: command.output });
    } else if (running !== undefined && polled === undefined) {
      call.output = result.output;
      this.running.set(running, call);
    } else this.run.answer(call, result);
  }
}
