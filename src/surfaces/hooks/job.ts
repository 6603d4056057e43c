import { fileURLToPath } from "node:url";
import type { Listener, Moment } from "../../advice/index.ts";
import type { Policy } from "../../core/actor.ts";
import { SECOND } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import { decoded, isFields } from "../../core/fields.ts";
import type { Guidance } from "../../core/records/delivery.ts";
import type { StoreOptions } from "../../sdk/destination.ts";

/** The settings that bear on what a session is told. */
export interface HookSettings {
  policy?: Policy | undefined;
  exploration_share?: number | undefined;
}

/** What a hook gives the `advise` operation. It queues what was said itself. */
export type AdviceRequest = Moment & { session_id: string; listener: Listener; dry_run: true };

/** The work that a hook hands to a process with the whole of Hardwon in it. */
export interface Jobs {
  settings: { input: object; output: HookSettings };
  advise: { input: { request: AdviceRequest }; output: Guidance[] };
}

export type JobRequest<Name extends keyof Jobs = keyof Jobs> = {
  [Each in Name]: { job: Each; store: StoreOptions; cwd: string } & Jobs[Each]["input"];
}[Name];

export type JobReply<Name extends keyof Jobs = keyof Jobs> =
  { output: Jobs[Name]["output"] } | { fault: string };

/** One of a hook's time limits, in milliseconds. `HARDWON_HOOK_PATIENCE` multiplies them all, for a slow machine. */
export function patience(seconds: number): number {
  const factor = Number(process.env.HARDWON_HOOK_PATIENCE);
  return Math.ceil(seconds * SECOND * (factor > 0 && factor <= 100 ? factor : 1));
}

/**
 * Runs a job in a process of its own, and waits for it. Only a process can be stopped in the middle of a query or
 * a computation, and every write is a transaction, so stopping it loses nothing.
 */
export async function runJob<Name extends keyof Jobs>(
  request: JobRequest<Name> & { job: Name },
  timeout: number,
): Promise<Jobs[Name]["output"]> {
  const { spawnSync } = await import("node:child_process");
  const program = fileURLToPath(new URL("../hook-job.js", import.meta.url));
  const { stdout, signal, error } = spawnSync(process.execPath, [program], {
    ...{ timeout, killSignal: "SIGKILL", windowsHide: true, encoding: "utf8", maxBuffer: 2 ** 26 },
    input: JSON.stringify(request),
    stdio: ["pipe", "pipe", process.env.HARDWON_DEBUG ? "inherit" : "ignore"],
  });
  const reply = decoded(stdout) as JobReply<Name>;
  if (isFields(reply) && "output" in reply) return reply.output;
  const cause = signal
    ? `It took over ${timeout / SECOND} seconds.`
    : (error?.message ?? "Its process failed.");
  throw new HardwonError(
    "unavailable",
    isFields(reply) ? reply.fault : `The hook got no answer. ${cause}`,
    "",
  );
}
