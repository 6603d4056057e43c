import { parse } from "unbash";
import { type Fields, fieldsOf, integerOf, outputOf, stringOf, textOf } from "../../core/fields.ts";
import type { LogFormat, LogReader } from "../host.ts";
import { aborted, exited } from "../reading/result.ts";
import { RunBuilder, shortDigest } from "../reading/run-builder.ts";
import { labelOf } from "../reading/whole-run.ts";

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
export function takeCommand(run: RunBuilder, item: Fields, at: string | undefined): void {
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
