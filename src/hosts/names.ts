// Apart from the registry in index.ts, so that help and argument checks load no host.

/** Each host's name in commands, and what people call it. */
export const HOST_TITLES = {
  "claude-code": "Claude Code",
  codex: "Codex CLI",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  opencode: "OpenCode",
};

export type HostName = keyof typeof HOST_TITLES;

export const HOST_NAMES = Object.keys(HOST_TITLES) as HostName[];
