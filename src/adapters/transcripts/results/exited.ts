import type { Result } from "../run-builder.ts";

/** What a shell reports for Ctrl-C, and what harnesses report for a process that they killed or lost. */
const INTERRUPTED = new Set([130, -1, -2, -9, -15]);

export function exited(exit_code: number, output: string): Result {
  return { output, ok: exit_code === 0, exit_code, ...(INTERRUPTED.has(exit_code) && { aborted: true }) };
}

/** The result of a call that was refused, cancelled or cut short. */
export function aborted(output: string): Result {
  return { output, ok: false, aborted: true };
}
