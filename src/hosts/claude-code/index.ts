import { join } from "node:path";
import { actingTools, type Host, type ListedHooks, QUICK, SLOW, type Tools } from "../host.ts";
import { nestedEntry } from "../nested-hooks.ts";
import { markdownCommands } from "../slash-command.ts";
import { claudeHeadless } from "./headless.ts";
import { claudeHooks } from "./hooks.ts";
import { claudeResult } from "./result.ts";
import { claudeStanding } from "./standing.ts";
import { claudeTranscript } from "./transcript.ts";

const tools: Tools = {
  shell: ["Bash", "PowerShell"],
  edits: ["Edit", "MultiEdit", "Write", "NotebookEdit"],
  looks: ["Read", "Grep", "Glob"],
};
const matcher = actingTools(tools, "mcp__.*");

export const claudeCode: Host<ListedHooks> = {
  tools,
  hooks: claudeHooks,
  headless: claudeHeadless,
  settings: {
    commands: markdownCommands,
    files({ home, env: { CLAUDE_CONFIG_DIR } }) {
      const folder = CLAUDE_CONFIG_DIR || join(home, ".claude");
      return {
        folder,
        hooks: join(folder, "settings.json"),
        mcp: join(CLAUDE_CONFIG_DIR || home, ".claude.json"),
      };
    },
    standing: claudeStanding,
    events: [
      { event: "SessionStart", timeout: SLOW },
      { event: "SubagentStart", timeout: QUICK },
      { event: "UserPromptSubmit", timeout: QUICK },
      { event: "PreToolUse", matcher, timeout: QUICK },
      // A command's output may hold an error behind a pipe. An edit that worked is only captured.
      { event: "PostToolUse", matcher: actingTools({ ...tools, edits: [] }, "mcp__.*"), timeout: QUICK },
      { event: "PostToolUse", matcher: actingTools({ ...tools, shell: [] }), timeout: QUICK, async: true },
      { event: "PostToolUseFailure", matcher, timeout: QUICK },
      { event: "Stop", timeout: SLOW },
    ],
    entry: nestedEntry,
  },
  history: {
    source: "claude-code",
    folders({ home, env: { CLAUDE_CONFIG_DIR, XDG_CONFIG_HOME } }) {
      const usual = [join(home, ".claude"), join(XDG_CONFIG_HOME || join(home, ".config"), "claude")];
      return (CLAUDE_CONFIG_DIR ? [CLAUDE_CONFIG_DIR] : usual).map((folder) => join(folder, "projects"));
    },
    formats: [claudeTranscript],
    sidecars: /[\\/](?:tool-results|sessions-index\.json|agent-[^\\/]*\.meta\.json)$/,
    resultOf: (tool, text, flagged) => claudeResult(tool, text, flagged || /^Exit code [1-9]/.test(text)),
  },
};
