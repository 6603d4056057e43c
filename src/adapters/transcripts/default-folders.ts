import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

/** Where Claude Code, Codex CLI and Gemini CLI keep their history, as far as those folders exist. */
export async function defaultFolders(): Promise<string[]> {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME, XDG_CONFIG_HOME } = process.env;
  const home = homedir();
  const claude = CLAUDE_CONFIG_DIR
    ? [CLAUDE_CONFIG_DIR]
    : [join(home, ".claude"), join(XDG_CONFIG_HOME || join(home, ".config"), "claude")];
  const codex = CODEX_HOME || join(home, ".codex");
  return [
    ...claude.map((folder) => join(folder, "projects")),
    join(codex, "sessions"),
    join(codex, "archived_sessions"),
    // Unlike the other two, Gemini's variable stands in for the home folder.
    join(GEMINI_CLI_HOME || home, ".gemini", "tmp"),
  ].filter((folder) => existsSync(folder));
}
