import { claudeCode } from "./claude-code.ts";
import { codex } from "./codex.ts";
import { cursor } from "./cursor.ts";
import { gemini } from "./gemini.ts";
import type { Host } from "./host.ts";
import type { HostName } from "./installed-hooks.ts";

export const HOSTS: Record<HostName, Host> = { "claude-code": claudeCode, codex, gemini, cursor };
