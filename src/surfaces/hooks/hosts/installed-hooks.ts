export const HOST_NAMES = ["claude-code", "codex", "gemini", "cursor"] as const;
export type HostName = (typeof HOST_NAMES)[number];

/** One entry in a host's settings. Its command is always `hardwon hook <host>`: the event arrives on stdin. */
export interface InstalledHook {
  event: string;
  /** A regular expression for the tools that the entry covers. Without it, the entry covers every occurrence. */
  matcher?: string;
  /** In the unit that the host reads: milliseconds for Gemini CLI, seconds for the others. */
  timeout: number;
}

/** Seconds that a host waits. A hook gives up on its own well before either. */
const QUICK = 10;
const SLOW = 30;

const CLAUDE_TOOLS = "^(Bash|PowerShell|Edit|MultiEdit|Write|NotebookEdit|mcp__.*)$";
const GEMINI_TOOLS = "^(run_shell_command|replace|write_file|mcp_.*)$";
const CURSOR_TOOLS = "^(Shell|Write|Edit|StrReplace|Delete|MCP:.*)$";

/** What `init` installs. Tools that only read are left out: they teach nothing, and each hook costs a process. */
export const INSTALLED_HOOKS: Record<HostName, readonly InstalledHook[]> = {
  "claude-code": [
    { event: "SessionStart", timeout: SLOW },
    { event: "SubagentStart", timeout: QUICK },
    { event: "UserPromptSubmit", timeout: QUICK },
    { event: "PreToolUse", matcher: CLAUDE_TOOLS, timeout: QUICK },
    { event: "PostToolUse", matcher: CLAUDE_TOOLS, timeout: QUICK },
    { event: "PostToolUseFailure", matcher: CLAUDE_TOOLS, timeout: QUICK },
    { event: "Stop", timeout: SLOW },
  ],
  codex: [
    { event: "SessionStart", timeout: SLOW },
    { event: "SubagentStart", timeout: QUICK },
    { event: "UserPromptSubmit", timeout: QUICK },
    { event: "PreToolUse", timeout: QUICK },
    { event: "PostToolUse", timeout: QUICK },
    { event: "Stop", timeout: SLOW },
  ],
  gemini: [
    { event: "SessionStart", timeout: SLOW * 1000 },
    { event: "BeforeAgent", timeout: QUICK * 1000 },
    { event: "BeforeTool", matcher: GEMINI_TOOLS, timeout: QUICK * 1000 },
    { event: "AfterTool", matcher: GEMINI_TOOLS, timeout: QUICK * 1000 },
    { event: "PreCompress", timeout: QUICK * 1000 },
    { event: "AfterAgent", timeout: SLOW * 1000 },
  ],
  cursor: [
    { event: "sessionStart", timeout: SLOW },
    { event: "beforeSubmitPrompt", timeout: QUICK },
    { event: "preToolUse", matcher: CURSOR_TOOLS, timeout: QUICK },
    { event: "postToolUse", matcher: CURSOR_TOOLS, timeout: QUICK },
    { event: "postToolUseFailure", matcher: CURSOR_TOOLS, timeout: QUICK },
    { event: "afterAgentResponse", timeout: QUICK },
    { event: "preCompact", timeout: QUICK },
    { event: "stop", timeout: SLOW },
  ],
};
