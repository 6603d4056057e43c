import { appendFileSync, readFileSync } from "node:fs";
import { codeOf } from "../../../core/errors.ts";
import { type Connection, trackCalls } from "../../../sdk/track-calls.ts";
import { callOperation } from "../../call-operation.ts";

// `hardwon run` names a file in HARDWON_JOB_FILE, and learns from it which sessions its verdict belongs to.

/** Never throws: a session goes on even if its job is over. */
export function noteInJobFile(session_id: string): void {
  const path = process.env.HARDWON_JOB_FILE;
  if (!path) return;
  try {
    appendFileSync(path, `${session_id}\n`);
  } catch (error) {
    console.error(
      `warning: This session gets no verdict: ${path} can't be written (${codeOf(error)}). (job_file)`,
    );
  }
}

export function sessionsIn(path: string): string[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return [...new Set(lines.map((line) => line.trim()))].filter(Boolean);
}

const SHOWS_LESSONS = ["playbook_recall", "action_check"];

/** The same connection, noting each session that asks for lessons under a name of its own choosing. */
export function notingSessions(memory: Connection): Connection {
  if (!process.env.HARDWON_JOB_FILE) return memory;
  return trackCalls(async (operation, input) => {
    const result = await callOperation(memory, operation, input);
    const { session_id } = Object(input);
    if (SHOWS_LESSONS.includes(operation.name) && typeof session_id === "string") noteInJobFile(session_id);
    return result;
  }, memory.close);
}
