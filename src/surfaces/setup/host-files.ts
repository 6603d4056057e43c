import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { HOST_NAMES, type HostName } from "../hooks/hosts/installed-hooks.ts";

/** Where a host keeps the user's settings. `hooks` and `mcp` may be one file. */
export interface HostFiles {
  folder: string;
  hooks: string;
  mcp: string;
}

export function hostFiles(host: HostName): HostFiles {
  const { CLAUDE_CONFIG_DIR, CODEX_HOME, GEMINI_CLI_HOME } = process.env;
  const within = (folder: string, hooks: string, mcp: string): HostFiles => ({
    folder,
    hooks: join(folder, hooks),
    mcp: join(folder, mcp),
  });
  switch (host) {
    case "claude-code":
      return CLAUDE_CONFIG_DIR
        ? within(CLAUDE_CONFIG_DIR, "settings.json", ".claude.json")
        : within(join(homedir(), ".claude"), "settings.json", "../.claude.json");
    case "codex":
      return within(CODEX_HOME || join(homedir(), ".codex"), "hooks.json", "config.toml");
    case "gemini":
      return within(join(GEMINI_CLI_HOME || homedir(), ".gemini"), "settings.json", "settings.json");
    case "cursor":
      return within(join(homedir(), ".cursor"), "hooks.json", "mcp.json");
  }
}

/** The hosts that this user has run. */
export function hostsInUse(): HostName[] {
  return HOST_NAMES.filter((host) => Object.values(hostFiles(host)).some((path) => existsSync(path)));
}
