import { join } from "node:path";
import { actingTools, type Host, QUICK, SLOW, type Tools } from "../host.ts";
import { cursorHooks } from "./hooks.ts";

const tools: Tools = { shell: ["Shell"], edits: ["Write", "Edit"], looks: ["Read", "Grep"] };
const matcher = actingTools(tools, "StrReplace", "Delete", "MCP:.*");

export const cursor: Host = {
  tools,
  hooks: cursorHooks,
  settings: {
    files({ home }) {
      const folder = join(home, ".cursor");
      return { folder, hooks: join(folder, "hooks.json"), mcp: join(folder, "mcp.json") };
    },
    events: [
      { event: "sessionStart", timeout: SLOW },
      { event: "beforeSubmitPrompt", timeout: QUICK },
      { event: "preToolUse", matcher, timeout: QUICK },
      { event: "postToolUse", matcher, timeout: QUICK },
      { event: "postToolUseFailure", matcher, timeout: QUICK },
      { event: "afterAgentResponse", timeout: QUICK },
      { event: "preCompact", timeout: QUICK },
      { event: "stop", timeout: SLOW },
    ],
    entry: ({ matcher, timeout }, command) => ({ command, ...(matcher && { matcher }), timeout }),
    required: { version: 1 },
  },
};
