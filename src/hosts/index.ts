import { claudeHooks } from "./claude-code/hooks.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codexHooks } from "./codex/hooks.ts";
import { codex } from "./codex/index.ts";
import { cursorHooks } from "./cursor/hooks.ts";
import { cursor } from "./cursor/index.ts";
import { geminiHooks } from "./gemini/hooks.ts";
import { gemini } from "./gemini/index.ts";
import type { History, HookContract, Host } from "./host.ts";
import type { HostName } from "./names.ts";
import { opencodeHooks } from "./opencode/hooks.ts";
import { opencode } from "./opencode/index.ts";

export { opencodePlugin } from "./opencode/plugin.ts";

/** A new host goes last: it is then asked first whether a transcript is its own. */
export const HOSTS: Record<HostName, Host> = { "claude-code": claudeCode, codex, gemini, cursor, opencode };

/** Each host's `hooks` alone. The hooks' bundle uses only this, and so holds no settings and no transcript reader. */
export const HOOKS: Record<HostName, HookContract> = {
  "claude-code": claudeHooks,
  codex: codexHooks,
  gemini: geminiHooks,
  cursor: cursorHooks,
  opencode: opencodeHooks,
};

export function histories(): History[] {
  return Object.values(HOSTS).flatMap(({ history }) => history ?? []);
}
