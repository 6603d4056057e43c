import { SECOND } from "../../../core/clock.ts";
import { count } from "../../../core/wording.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { Backlog, newsOf } from "../../hooks/backlog.ts";
import { type Flushed, flush } from "../../hooks/full/flush.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { FAILURE, printResult } from "../output.ts";

interface FlushOptions extends GlobalOptions {
  timeout: number;
  retry?: boolean;
}

export async function runFlush(options: FlushOptions): Promise<void> {
  const { captures, chores } = new Backlog(destinationOf(options));
  if (options.retry) for (const queue of [captures, chores]) queue.retryRefused();
  const result = await withMemory(options, { role: "agent" }, (memory) =>
    flush(memory, options, options.timeout * SECOND),
  );
  printResult(result, render, options);
  if (result.pending + result.failed > 0 || !result.finished) process.exitCode = FAILURE;
}

function render({ stored, pending, failed, finished, created }: Flushed): string {
  const rest =
    pending + failed === 0
      ? `${finished ? "Nothing" : "Some learning still"} waits.`
      : `${pending} pending and ${failed} failed, all kept for later.`;
  return [`Stored ${count(stored, "write")}. ${rest}`, ...newsOf(created)].join("\n");
}
