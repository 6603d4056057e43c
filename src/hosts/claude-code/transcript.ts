import {
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  outputOf,
  stringOf,
  textOf,
  timeOf,
} from "../../core/fields.ts";
import type { LogFormat, LogReader } from "../host.ts";
import { isKnownBlock, serverResult } from "../reading/content-blocks.ts";
import { type Occasion, RunBuilder, shortDigest } from "../reading/run-builder.ts";
import { labelOf } from "../reading/whole-run.ts";
import { claudeResult, typedAtRefusal } from "./result.ts";

const BOOKKEEPING = new Set([
  "summary",
  "file-history-snapshot",
  "queue-operation",
  "permission-mode",
  "custom-title",
]);
const RANDOM_UUID = /^(?!0{8})[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-(?!0{6})[0-9a-f]{12}$/;
const WORKTREE = /[\\/]\.claude[\\/]worktrees[\\/].*/;

/** Claude Code's project and subagent files, and the SDK's stream. */
export const claudeTranscript: LogFormat = {
  recognises: ({ type, message, subtype, sessionId, session_id, uuid, messages }) =>
    typeof type === "string" &&
    (BOOKKEEPING.has(type) ||
      (type === "system" && (subtype ?? fieldsOf(message).subtype) !== undefined) ||
      (["user", "assistant"].includes(type) && isFields(message)) ||
      (session_id !== undefined && uuid !== undefined) ||
      (sessionId !== undefined && messages === undefined && typeof message !== "string")),
  open: (path) => new ClaudeReader(path),
};

class ClaudeReader implements LogReader {
  private readonly threads = new Map<string, RunBuilder>();
  /** By the ids of calls that wait. A result may be logged in another thread or session than its call. */
  private readonly callers = new Map<string | undefined, RunBuilder>();
  private touched: RunBuilder[] = [];
  private readonly label: string;
  private session: string | undefined;
  private folder: string | undefined;

  constructor(path: string) {
    this.label = labelOf(path);
  }

  take(line: Fields): RunBuilder[] {
    this.touched = [];
    this.takeLine(line);
    // Claude Code primes its cache with subagents that have nothing to do.
    return this.touched.filter(({ facts }) => !(facts.subagent && facts.task === "Warmup"));
  }

  private takeLine(line: Fields): void {
    // Some recorders of the stream put a system line's fields under `message`.
    const message = fieldsOf(line.message);
    this.session = stringOf(line.sessionId, line.session_id, message.session_id, this.session);
    this.folder = stringOf(line.cwd, message.cwd, this.folder);
    const nonce = RANDOM_UUID.test(stringOf(line.uuid) ?? "") ? stringOf(line.uuid) : undefined;
    const occasion = { id: stringOf(line.uuid), at: timeOf(line.timestamp), nonce };
    if (line.type === "assistant") this.takeAssistant(line, message, occasion);
    if (line.type === "user") this.takeUser(line, message, occasion);

    // What the person types while the agent is busy arrives as an attachment.
    const { type, commandMode = "prompt", prompt } = fieldsOf(line.attachment);
    if (type === "queued_command" && commandMode === "prompt")
      this.runOf(line).say("user", textOf(prompt), occasion);
  }

  private takeAssistant(line: Fields, { content, model }: Fields, occasion: Occasion): void {
    const run = this.runOf(line);
    if (model !== "<synthetic>" && line.isApiErrorMessage !== true)
      run.say("assistant", textOf(content), occasion);
    for (const { type, id, name, input } of listOf(content)) {
      if (!stringOf(type)?.endsWith("tool_use")) continue;
      run.call(stringOf(name) ?? "unknown", input, { ...occasion, id: stringOf(id) });
      if (run.awaiting(stringOf(id))) this.callers.set(stringOf(id), run);
    }
    this.takeResults(line, content, occasion);
  }

  private takeUser(line: Fields, { content }: Fields, occasion: Occasion): void {
    const run = this.runOf(line);
    this.takeResults(line, content, occasion);
    const fromHost =
      line.isMeta || line.isSynthetic || line.isCompactSummary || line.isVisibleInTranscriptOnly;
    const fromPerson = (fieldsOf(line.origin).kind ?? "human") === "human";
    if (!fromHost && fromPerson) run.say("user", textOf(content), occasion);
  }

  private takeResults(line: Fields, blocks: unknown, occasion: Occasion): void {
    for (const { type, tool_use_id, content, is_error } of listOf(blocks)) {
      if (!isKnownBlock(type)) this.runOf(line).unknownItem(type);
      if (!stringOf(type)?.endsWith("tool_result")) continue;
      const id = stringOf(tool_use_id);
      const run = [this.runOf(line), this.callers.get(id)].find((each) => each?.awaiting(id));
      const call = run?.awaiting(id);
      if (!run || !call) continue;
      const result = serverResult(content) ?? claudeResult(call.tool, outputOf(content), is_error === true);
      const { interrupted, backgroundTaskId } = fieldsOf(line.toolUseResult ?? line.tool_use_result);
      if (interrupted === true) run.answer(call, { ...result, ok: false, aborted: true });
      else run.answer(call, backgroundTaskId ? { ...result, aborted: true } : result);
      if (result.aborted)
        run.say("user", typedAtRefusal(result.output), { ...occasion, id: `${id} refused` });
      this.callers.delete(id);
      this.touched.push(run);
    }
  }

  private runOf(line: Fields): RunBuilder {
    this.session ??= `claude-code-${shortDigest(line).slice(0, 12)}`;
    const sidechain = line.isSidechain === true && (stringOf(line.agentId) ?? "sidechain");
    const thread = stringOf(line.parent_tool_use_id, sidechain);
    const key = `${this.session} ${thread}`;
    const run =
      this.threads.get(key) ??
      new RunBuilder({
        source: "claude-code",
        session_id: this.session,
        thread,
        subagent: thread !== undefined,
        label: this.label,
      });
    this.threads.set(key, run);
    this.touched.push(run);
    run.worksIn(this.folder?.replace(WORKTREE, ""));
    const branch = stringOf(line.gitBranch);
    if (branch && branch !== "HEAD") run.facts.environment["git.branch"] = branch;
    return run;
  }
}
