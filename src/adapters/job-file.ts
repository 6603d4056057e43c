import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { digest } from "../core/digest.ts";
import { codeOf, type Warning } from "../core/errors.ts";

// `hardwon run` names a file in HARDWON_JOB_FILE, and learns from it which sessions its verdict belongs to.

/** Never throws: a session goes on even if its job is over. */
export function noteInJobFile(session_id: string): Warning[] {
  const path = process.env.HARDWON_JOB_FILE;
  if (!path || /[\r\n]/.test(session_id)) return [];
  try {
    if (!existsSync(path) || !sessionsIn(path).includes(session_id)) appendFileSync(path, `${session_id}\n`);
    return [];
  } catch (error) {
    const message = `This session gets no verdict: ${path} can't be written (${codeOf(error)}).`;
    return [{ code: "job_file", message }];
  }
}

export function sessionsIn(path: string): string[] {
  const lines = readFileSync(path, "utf8").split("\n");
  return [...new Set(lines.map((line) => line.trim()))].filter(Boolean);
}

/** The one session of all the commands in a job that name none. Undefined outside a job. */
export function jobSession(): string | undefined {
  const path = process.env.HARDWON_JOB_FILE;
  return path ? `job_${digest(path).slice(0, 12)}` : undefined;
}
