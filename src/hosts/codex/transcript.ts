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
import { SHELL_TOOL, type StepEvent } from "../../core/records/run.ts";
import { isHostedCall, responseCall } from "../formats/openai-chat.ts";
import type { LogFormat, LogReader } from "../host.ts";
import { between } from "../reading/own-words.ts";
import { isOwnDenial, RunBuilder, shortDigest } from "../reading/run-builder.ts";
import { labelOf } from "../reading/whole-run.ts";
import { finishedCall } from "./items.ts";
import { type CodexResult, codexResult } from "./result.ts";
import { Script } from "./script.ts";

const TOOL_ITEMS = new Set(["file_change", "mcp_tool_call", "collab_tool_call", "web_search"]);
const OTHER_ITEMS = new Set(["agent_message", "reasoning", "todo_list", "error"]);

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
  const command = finishedCall(item);
  if (command) run.finished(command.tool, command.input, command.result, { id });
  else if (typeof type !== "string" || !(TOOL_ITEMS.has(type) || OTHER_ITEMS.has(type)))
    run.unknownItem(type);
  if (typeof type !== "string" || !TOOL_ITEMS.has(type)) return;
  const { content, structured_content } = fieldsOf(result);
  const output = stringOf(fieldsOf(error).message, textOf(content)) ?? outputOf(structured_content);
  run.finished(stringOf(tool) ?? type, item.arguments ?? input, { output, ok: status !== "failed" }, { id });
}

const ENVELOPES = new Set(["session_meta", "response_item", "event_msg", "turn_context"]);
/** Items that are neither a call nor words of the person's or the agent's. */
const BOOKKEEPING = /^(?:reasoning|ghost_snapshot|additional_tools|agent_message|\w*compaction\w*)$/;
const HEADER_FIELDS = new Set(["instructions", "git", "cwd", "originator", "cli_version", "model"]);
/** The tools whose input can be read from a script, and whose calls teach something. */
const SCRIPTED_TOOLS = /^(?:exec_command|shell_command|write_stdin|apply_patch|mcp__.+)$/;
const SCRIPT_CALL_ID = /^exec-[0-9a-f-]{36}$/;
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
  /** Scripts that have not ended, by the id of the `exec` or `wait` call that awaits them. */
  private readonly scripts = new Map<string | undefined, Script>();
  /** The calls that the model made directly. Events repeat them. */
  private readonly directCalls = new Set<string | undefined>();
  /** Whether this version of Codex logs every call that a script makes. */
  private logsScriptCalls = false;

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

    // The summary for a compaction is written as a reply.
    if (fieldsOf(record.metadata).compaction_output === true) return [this.run];
    if (record.type === "turn_context") this.run.worksIn(stringOf(item.cwd));
    else if (record.type === "response_item" || item === record) this.takeItem(item, at);
    else if (record.type === "event_msg")
      this.takeEvent(item.type === "item_completed" ? fieldsOf(item.item) : item, at);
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
    if (call && this.takesScript(call)) return;
    if (call) {
      this.directCalls.add(call.id);
      this.run.call(call.tool, call.input, {
        id: call.id,
        at,
        nonce: RANDOM_CALL_ID.exec(call.id ?? "")?.[0],
      });
      const step = isHostedCall(item) && this.run.awaiting(call.id);
      if (step) this.run.answer(step, { output: "", ok: item.status !== "failed" });
    } else if (stringOf(item.type)?.endsWith("_output")) this.takeOutput(item, at);
    else if (item.role === "assistant") this.run.say("assistant", textOf(item.content), { at });
    else if (item.role === "user") {
      const parts = typeof item.content === "string" ? [item.content] : listOf(item.content);
      for (const part of parts) this.takeUserText(textOf(part), at);
    } else if (item.role === undefined && typeof item.type === "string" && item.type !== "session_meta") {
      if (!BOOKKEEPING.test(item.type)) this.run.unknownItem(item.type);
    }
  }

  /** Whether the call starts a script or waits for one. Neither is a step. */
  private takesScript({
    id,
    tool,
    input,
  }: {
    id: string | undefined;
    tool: string;
    input: unknown;
  }): boolean {
    if (tool === "exec" && typeof input === "string") this.scripts.set(id, new Script(id, input));
    const { cell_id } = fieldsOf(input);
    if (tool !== "wait" || cell_id === undefined) return this.scripts.has(id);
    const [earlier, script = new Script(id, "")] =
      [...this.scripts].find(([, { cell }]) => cell === String(cell_id)) ?? [];
    this.run.passOver(id);
    this.scripts.delete(earlier);
    this.scripts.set(id, script);
    return true;
  }

  /** The calls that a script makes are logged as events, which may come long after the script has ended. */
  private takeEvent(event: Fields, at: string | undefined): void {
    this.logsScriptCalls ||= event.type === "UserMessage" || event.type === "CommandExecution";
    const id = stringOf(event.id, event.call_id);
    const call = event.source === "user_shell" ? undefined : finishedCall(event);
    if (!call) return;
    const process = String(event.process_id);
    const started = this.running.get(process);
    this.running.delete(process);
    if (started) this.run.answer(started, call.result);
    if (started || this.directCalls.has(id) || !(this.scripts.size > 0 || id?.startsWith("exec-"))) return;
    for (const script of this.scripts.values()) script.logged.add(call.tool);
    this.run.finished(call.tool, call.input, call.result, {
      id,
      at,
      nonce: SCRIPT_CALL_ID.exec(id ?? "")?.[0],
    });
  }

  private takeUserText(text: string, at: string | undefined): void {
    const context = between(text, "<environment_context>", "</environment_context>") ?? "";
    const shell = /<shell>([\w.-]+)<\/shell>/.exec(context)?.[1];
    if (shell) this.run.facts.environment.shell = shell;
    this.run.worksIn(/(?:<cwd>|Current working directory: )([^<\n]+)/.exec(context)?.[1]);
    if (!/^<\/?image\b[^\n]*>$/.test(text)) this.run.say("user", text, { at });
  }

  private takeOutput({ call_id, output }: Fields, at: string | undefined): void {
    const id = stringOf(call_id);
    const script = this.scripts.get(id);
    script?.takeOutput(output);
    if (script && script.state !== "running") {
      this.scripts.delete(id);
      this.takeUnloggedCalls(script, at);
    }
    const call = script ? undefined : this.run.awaiting(id);
    if (!call) return;
    const result = codexResult(call.tool, output);
    const hasNoVerdict =
      call.tool === SHELL_TOOL && result.ok && !result.aborted && result.exit_code === undefined;
    if (hasNoVerdict && !isOwnDenial(result)) this.run.unknownResult(call, result.output);
    else this.answer(call, result);
  }

  /** Even a version that logs a script's calls leaves out one that was refused or malformed, which fails the script. */
  private takeUnloggedCalls(script: Script, at: string | undefined): void {
    const isLogged = this.logsScriptCalls && script.state !== "failed";
    const calls = isLogged ? [] : script.unloggedCalls().filter(({ tool }) => SCRIPTED_TOOLS.test(tool));
    if (calls.length === 0) this.run.passOver(script.id);
    for (const [index, { tool, input, result }] of calls.entries()) {
      const id = index === 0 ? script.id : `${script.id}.${index}`;
      this.run.call(tool, input, { id, at, nonce: RANDOM_CALL_ID.exec(script.id ?? "")?.[0] });
      const call = this.run.awaiting(id);
      if (call) this.answer(call, result);
    }
  }

  /** A command that outlives its call is answered by the poll that sees it end. */
  private answer(call: StepEvent, { running, ...result }: CodexResult): void {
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
