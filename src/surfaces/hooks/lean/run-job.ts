import { fileURLToPath } from "node:url";
import { SECOND } from "../../../core/clock.ts";
import { HardwonError } from "../../../core/errors.ts";
import { decoded, isFields } from "../../../core/fields.ts";
import type { JobReply, JobRequest, Jobs } from "../job.ts";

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
    ? `It took over ${timeout / SECOND} seconds, and \`hardwon flush\` finishes it.`
    : (error?.message ?? "Its process failed.");
  throw new HardwonError(
    "unavailable",
    isFields(reply) ? reply.fault : `The hook's work was put off. ${cause}`,
    "",
  );
}
