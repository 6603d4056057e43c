import { randomUUID } from "node:crypto";

/** Writers of the lines of one Claude Code session. */
export function claudeLines(sessionId: string, extra: Record<string, unknown> = {}) {
  const line = (type: string, content: unknown) => ({
    type,
    sessionId,
    uuid: randomUUID(),
    timestamp: "2025-03-04T10:00:00.000Z",
    cwd: "/home/dev/ledger",
    message: { role: type, content },
    ...extra,
  });
  return {
    user: (text: string) => line("user", text),
    call: (id: string, command: string) =>
      line("assistant", [{ type: "tool_use", id, name: "Bash", input: { command } }]),
    result: (id: string, content: string, is_error = false) =>
      line("user", [{ type: "tool_result", tool_use_id: id, content, is_error }]),
  };
}

export function jsonLines(records: unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}
