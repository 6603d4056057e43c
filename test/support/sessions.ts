import type { Hardwon } from "../../src/index.ts";

/** Retains a conversation. A line that starts with "agent: " is the assistant's, and any other is the user's. */
export function say(memory: Hardwon, session_id: string, lines: string[], owner: { project?: string } = {}) {
  const messages = lines.map((line) => ({
    role: line.startsWith("agent: ") ? "assistant" : "user",
    content: line.replace(/^agent: /, ""),
  }));
  return memory.retain({ ...owner, session_id, messages, infer: false });
}

export function texts(items: readonly { text: string }[]): string[] {
  return items.map(({ text }) => text);
}
