import { join } from "node:path";
import { actingTools, type Host, QUICK, SLOW, type Tools, type User } from "../host.ts";
import { nestedEntry } from "../nested-hooks.ts";
import { codexHeadless } from "./headless.ts";
import { codexHooks } from "./hooks.ts";
import { codexResult } from "./result.ts";
import { codexStanding } from "./standing.ts";
import { codexRollout, codexStream } from "./transcript.ts";

const tools: Tools = {
  shell: ["Bash", "shell", "shell_command", "exec_command", "local_shell"],
  edits: ["apply_patch"],
  looks: ["update_plan"],
};
const matcher = actingTools(tools, "mcp__.*");

export const codex: Host = {
  tools,
  hooks: codexHooks,
  headless: codexHeadless,
  settings: {
    files(user) {
      const folder = folderOf(user);
      return { folder, hooks: join(folder, "hooks.json"), mcp: join(folder, "config.toml") };
    },
    standing: codexStanding,
    events: [
      { event: "SessionStart", timeout: SLOW },
      { event: "SubagentStart", timeout: QUICK },
      { event: "UserPromptSubmit", timeout: QUICK },
      { event: "PreToolUse", matcher, timeout: QUICK },
      { event: "PostToolUse", matcher, timeout: QUICK },
      { event: "Stop", timeout: SLOW },
    ],
    entry: nestedEntry,
    next_step: "Codex runs hooks only once you have trusted them: open /hooks there.",
  },
  history: {
    source: "codex",
    folders: (user) => ["sessions", "archived_sessions"].map((name) => join(folderOf(user), name)),
    formats: [codexRollout, codexStream],
    resultOf(tool, text) {
      const { running, ...result } = codexResult(tool, text);
      return result;
    },
  },
};

function folderOf({ home, env }: User): string {
  return env.CODEX_HOME || join(home, ".codex");
}
