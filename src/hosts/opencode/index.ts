import { join, resolve } from "node:path";
import type { Host } from "../host.ts";
import { plainResult } from "../reading/result.ts";
import { markdownCommands } from "../slash-command.ts";
import { opencodeHooks } from "./hooks.ts";
import { PLUGIN_EVENTS } from "./plugin.ts";
import { opencodeDatabase, opencodeTranscript } from "./transcript.ts";

export const opencode: Host = {
  tools: { shell: ["bash"], edits: ["edit", "write", "apply_patch"], looks: ["read", "grep", "glob"] },
  hooks: opencodeHooks,
  settings: {
    commands: markdownCommands,
    files({ home, env: { XDG_CONFIG_HOME }, has }) {
      const folder = join(XDG_CONFIG_HOME || join(home, ".config"), "opencode");
      // It merges the two, so the one that the user has will do.
      const [plain, commented] = [join(folder, "opencode.json"), join(folder, "opencode.jsonc")];
      const mcp = has?.(commented) && !has(plain) ? commented : plain;
      return { folder, hooks: join(folder, "plugins", "hardwon.js"), mcp };
    },
    events: PLUGIN_EVENTS,
    plugin: "opencode-plugin.js",
    servers: { field: "mcp", entry: (words) => ({ type: "local", command: words }) },
  },
  history: {
    source: "opencode",
    // The folder around it holds credentials, logs and snapshots.
    folders: ({ home, env: { XDG_DATA_HOME, OPENCODE_DB } }) => [
      resolve(XDG_DATA_HOME || join(home, ".local", "share"), "opencode", OPENCODE_DB || "opencode.db"),
    ],
    formats: [opencodeTranscript],
    database: opencodeDatabase,
    sidecars: /[\\/]opencode[\\/](?:(?:mcp-)?auth\.json|bin|log|repos|snapshot|tool-output|worktree)$/,
    resultOf: plainResult,
  },
};
