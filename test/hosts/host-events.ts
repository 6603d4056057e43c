import { HOSTS } from "../../src/hosts/index.ts";
import type { HostName } from "../../src/hosts/names.ts";

interface Ran {
  command: string;
  id: string;
  code: number;
  output: string;
}

type Payload = Record<string, unknown> & { hook_event_name: string };

/** What each host sends, after its published reference. */
export interface HostEvents {
  common(session: string, cwd: string): object;
  start(): Payload;
  prompt(text: string): Payload;
  before(command: string, id: string): Payload;
  after(ran: Ran): Payload;
  /** The events before and after a file is changed. */
  edit(path: string): [Payload, Payload];
  compaction(): Payload;
  stop(text: string): Payload[];
}

const bash = (command: string, id: string) => ({
  tool_name: "Bash",
  tool_input: { command },
  tool_use_id: id,
});

const around = (before: string, after: string, call: object, result: object): [Payload, Payload] => [
  { hook_event_name: before, ...call },
  { hook_event_name: after, ...call, ...result },
];

const claudeCode: HostEvents = {
  common: (session_id, cwd) => ({ session_id, cwd, transcript_path: null, permission_mode: "default" }),
  start: () => ({ hook_event_name: "SessionStart", source: "startup" }),
  prompt: (prompt) => ({ hook_event_name: "UserPromptSubmit", prompt }),
  before: (command, id) => ({ hook_event_name: "PreToolUse", ...bash(command, id) }),
  after: ({ command, id, code, output }) =>
    code === 0
      ? {
          hook_event_name: "PostToolUse",
          ...bash(command, id),
          tool_response: { stdout: output, stderr: "", interrupted: false },
        }
      : {
          hook_event_name: "PostToolUseFailure",
          ...bash(command, id),
          error: `Exit code ${code}\n${output}`,
        },
  edit: (file_path) =>
    around(
      "PreToolUse",
      "PostToolUse",
      {
        tool_name: "Edit",
        tool_use_id: "edit-1",
        tool_input: { file_path, old_string: "a", new_string: "b" },
      },
      { tool_response: { filePath: file_path } },
    ),
  compaction: () => ({ hook_event_name: "SessionStart", source: "compact" }),
  stop: (last_assistant_message) => [
    { hook_event_name: "Stop", stop_hook_active: false, last_assistant_message },
  ],
};

const codex: HostEvents = {
  ...claudeCode,
  after: ({ command, id, code, output }) => ({
    hook_event_name: "PostToolUse",
    ...bash(command, id),
    tool_response: `Chunk ID: 1a\nWall time: 0.1 seconds\nProcess exited with code ${code}\nOutput:\n${output}`,
  }),
  edit(path) {
    const command = `*** Begin Patch\n*** Update File: ${path}\n@@\n-a\n+b\n*** End Patch`;
    return around(
      "PreToolUse",
      "PostToolUse",
      { tool_name: "apply_patch", tool_use_id: "edit-1", tool_input: { command } },
      { tool_response: "Success." },
    );
  },
};

const gemini: HostEvents = {
  common: (session_id, cwd) => ({
    session_id,
    cwd,
    transcript_path: "",
    timestamp: new Date().toISOString(),
  }),
  start: claudeCode.start,
  prompt: (prompt) => ({ hook_event_name: "BeforeAgent", prompt }),
  before: (command) => ({
    hook_event_name: "BeforeTool",
    tool_name: "run_shell_command",
    tool_input: { command },
  }),
  after: ({ command, code, output }) => ({
    ...{ hook_event_name: "AfterTool", tool_name: "run_shell_command", tool_input: { command } },
    tool_response: {
      llmContent: `Output: ${output || "(empty)"}${code === 0 ? "" : `\nExit Code: ${code}`}`,
      returnDisplay: output,
    },
  }),
  edit: (file_path) =>
    around(
      "BeforeTool",
      "AfterTool",
      { tool_name: "replace", tool_input: { file_path, old_string: "a", new_string: "b" } },
      { tool_response: { llmContent: "Modified." } },
    ),
  compaction: () => ({ hook_event_name: "PreCompress", trigger: "manual" }),
  stop: (prompt_response) => [{ hook_event_name: "AfterAgent", prompt_response, stop_hook_active: false }],
};

const shell = (command: string, id: string) => ({ ...bash(command, id), tool_name: "Shell" });

const cursor: HostEvents = {
  common: (conversation_id, cwd) => ({ conversation_id, cursor_version: "3.1.0", workspace_roots: [cwd] }),
  start: () => ({ hook_event_name: "sessionStart" }),
  prompt: (prompt) => ({ hook_event_name: "beforeSubmitPrompt", prompt }),
  before: (command, id) => ({ hook_event_name: "preToolUse", ...shell(command, id) }),
  after: ({ command, id, code, output }) =>
    code === 0
      ? {
          hook_event_name: "postToolUse",
          ...shell(command, id),
          tool_output: JSON.stringify({ exitCode: 0, stdout: output }),
        }
      : {
          hook_event_name: "postToolUseFailure",
          ...shell(command, id),
          error_message: output,
          failure_type: "error",
        },
  edit: (file_path) =>
    around(
      "preToolUse",
      "postToolUse",
      { tool_name: "Write", tool_use_id: "edit-1", tool_input: { file_path } },
      { tool_output: "{}" },
    ),
  compaction: () => ({ hook_event_name: "preCompact", trigger: "auto" }),
  stop: (text) => [
    { hook_event_name: "afterAgentResponse", text },
    { hook_event_name: "stop", status: "completed", loop_count: 0 },
  ],
};

const opencodeBash = (command: string, id: string) => ({ ...bash(command, id), tool_name: "bash" });

/** What Hardwon's plugin sends. */
const opencode: HostEvents = {
  ...claudeCode,
  common: (session_id, cwd) => ({ session_id, cwd }),
  before: (command, id) => ({ hook_event_name: "PreToolUse", ...opencodeBash(command, id) }),
  after: ({ command, id, code, output }) => ({
    hook_event_name: "PostToolUse",
    ...opencodeBash(command, id),
    tool_response: { status: "completed", output: output || "(no output)", metadata: { exit: code } },
  }),
  edit: (filePath) =>
    around(
      "PreToolUse",
      "PostToolUse",
      { tool_name: "edit", tool_use_id: "edit-1", tool_input: { filePath, oldString: "a", newString: "b" } },
      { tool_response: { status: "completed", output: "Edit applied successfully." } },
    ),
  compaction: () => ({ hook_event_name: "PostCompact" }),
};

export const HOST_EVENTS: Record<HostName, HostEvents> = {
  "claude-code": claudeCode,
  codex,
  gemini,
  cursor,
  opencode,
};

/** Whether the hooks that `init` installs would be run for this event. */
export function isInstalled(host: HostName, { hook_event_name, tool_name, trigger }: Payload): boolean {
  return HOSTS[host].settings.events.some(
    ({ event, matcher = "" }) =>
      event === hook_event_name && new RegExp(matcher).test(`${tool_name ?? trigger}`),
  );
}
