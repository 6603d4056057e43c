/** The coding agents that can be run headless, with no tools. */
export const AGENT_NAMES = ["claude-code", "codex", "gemini"] as const;
export type AgentName = (typeof AGENT_NAMES)[number];

/** Who can answer a digest: the configured model, or one of those. */
export const REFLECTOR_NAMES = ["model", ...AGENT_NAMES] as const;
export type ReflectorName = (typeof REFLECTOR_NAMES)[number];
