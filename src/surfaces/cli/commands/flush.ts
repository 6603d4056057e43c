import { SECOND } from "../../../core/clock.ts";
import { count } from "../../../core/wording.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { type Flushed, flush, newsOf } from "../../hooks/full/flush.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../options.ts";
import { FAILURE, printResult } from "../output.ts";

interface FlushOptions extends GlobalOptions {
  timeout: number;
  retry?: boolean;
}

export async function runFlush(options: FlushOptions): Promise<void> {
  if (options.retry) destinationOf(options).spool().retryRefused();
  const result = await withMemory(options, { role: "agent" }, (memory) =>
    flush(memory, options, options.timeout * SECOND),
  );
  printResult(result, render, options);
  if (result.pending + result.failed > 0) process.exitCode = FAILURE;
}

function render({ stored, pending, failed, created }: Flushed): string {
  const rest =
    pending + failed === 0
      ? "Nothing waits."
      : `${pending} pending and ${failed} failed, all kept for later.`;
  return [`Stored ${count(stored, "write")}. ${rest}`, ...newsOf(created)].join("\n");
}
