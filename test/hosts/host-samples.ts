import type { HostName } from "../../src/hosts/names.ts";
import { opencodeDatabase } from "./opencode-database.ts";

/** What the conformance suite needs of a host, besides its events and its contract. */
interface HostSamples {
  /** A user's own settings by their path in the home folder, in the odd ways that people keep them. */
  settings: Record<string, string>;
  /** The ways in which its versions tell a hook that a command failed with `ERROR`. */
  failures: Record<string, unknown>[];
  /** A file of test/fixtures/transcripts, where it lies in the home folder, and what the host keeps beside it. */
  history?: { fixture: string; path: string; sidecars: string[]; save?(text: string): Uint8Array };
}

export const ERROR = "bash: pytest: command not found";
export const FOREIGN_HOOK = { matcher: "Bash", hooks: [{ type: "command", command: "lint-staged" }] };

export const pretty = (value: object, indent: string | number = 2) =>
  `${JSON.stringify(value, null, indent)}\n`;

const after = (hook_event_name: string, tool_name: string, fields: object) => ({
  ...{ hook_event_name, tool_name, tool_input: { command: "pytest" } },
  ...fields,
});

export const HOST_SAMPLES: Record<HostName, HostSamples> = {
  "claude-code": {
    settings: {
      ".claude/settings.json": `\ufeff${pretty({ model: "opus", hooks: { PreToolUse: [FOREIGN_HOOK] } }).replaceAll("\n", "\r\n")}`,
      ".claude.json": pretty({ mcpServers: { docs: { command: "docs-mcp" } }, numStartups: 7 }),
    },
    failures: [
      after("PostToolUseFailure", "Bash", { error: ERROR }),
      after("PostToolUse", "Bash", { tool_response: { stderr: ERROR, exit_code: 127 } }),
    ],
    history: {
      fixture: "claude-project.jsonl",
      path: ".claude/projects/p/s.jsonl",
      sidecars: ["sessions-index.json", "s/agent-a1.meta.json", "s/tool-results/1.json"],
    },
  },
  codex: {
    settings: {
      ".codex/hooks.json": pretty({ hooks: { Stop: [FOREIGN_HOOK] } }, "\t"),
      ".codex/config.toml": '# mine\nmodel = "large"\n\n[mcp_servers.docs]\ncommand = "docs-mcp" # keep\n',
    },
    failures: [
      ERROR,
      `Exit code 127\n${ERROR}`,
      `Exit code: 127\nWall time: 0 seconds\nOutput:\n${ERROR}`,
      `${ERROR}\nProcess exited with code 127`,
      { stdout: "", stderr: ERROR },
      { stdout: "", stderr: ERROR, exit_code: 127 },
      { output: ERROR, exit_code: 127 },
      JSON.stringify({ output: ERROR, metadata: { exit_code: 127 } }),
    ].map((tool_response) => after("PostToolUse", "Bash", { tool_response })),
    history: { fixture: "codex.jsonl", path: ".codex/sessions/2025/03/04/rollout.jsonl", sidecars: [] },
  },
  gemini: {
    settings: { ".gemini/settings.json": '{\n    // mine\n    "theme": "dark"\n}\n' },
    failures: [
      { llmContent: ERROR },
      { llmContent: ERROR, error: { message: "Command exited with code 127" } },
      { llmContent: "", error: ERROR },
      { llmContent: `${ERROR}\nExit Code: 127` },
      { llmContent: `Command: pytest\nStdout: (empty)\nStderr: ${ERROR}\nError: (none)\nExit Code: 127` },
    ].map((tool_response) => after("AfterTool", "run_shell_command", { tool_response })),
    history: {
      fixture: "gemini.json",
      path: ".gemini/tmp/p/chats/session.json",
      sidecars: ["../logs.json", "tool-outputs/1.json"],
    },
  },
  cursor: {
    settings: {
      ".cursor/hooks.json": pretty({ version: 1, hooks: { stop: [{ command: "./notify.sh" }] } }),
      ".cursor/mcp.json": pretty({ mcpServers: { docs: { command: "docs-mcp" } } }),
    },
    failures: [
      after("postToolUse", "Shell", { tool_output: JSON.stringify({ exitCode: 127, stderr: ERROR }) }),
      after("postToolUseFailure", "Shell", { error_message: ERROR }),
    ],
  },
  opencode: {
    settings: {
      ".config/opencode/opencode.jsonc":
        '{\n  // mine\n  "mcp": {\n    "docs": {\n      "type": "remote"\n    }\n  }\n}\n',
    },
    failures: [after("PostToolUse", "bash", { tool_response: { status: "error", error: ERROR } })],
    history: {
      fixture: "opencode.json",
      path: ".local/share/opencode/opencode.db",
      sidecars: ["auth.json", "tool-output/1.json"],
      save: (text) => opencodeDatabase(JSON.parse(text)),
    },
  },
};
