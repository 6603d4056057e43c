import type { Command } from "commander";
import { SECOND } from "../../../core/clock.ts";
import { count } from "../../../core/wording.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { type Flushed, flush, newsOf } from "../../hooks/full/flush.ts";
import { withMemory } from "../connect.ts";
import type { GlobalOptions } from "../global-options.ts";
import { FAILURE, printResult } from "../output.ts";
import { wholeNumber } from "../whole-number.ts";

interface FlushOptions extends GlobalOptions {
  timeout: number;
  retry?: boolean;
}

export function addFlushCommand(program: Command): void {
  program
    .command("flush")
    .description("Store all that hooks have captured, and learn from it. Exits 1 if anything still waits.")
    .option("--timeout <seconds>", "start nothing new after this long", wholeNumber(0, 86_400), 60)
    .option("--retry", "also try the writes that failed")
    .action(async (_options: unknown, command: Command) => {
      const options = command.optsWithGlobals<FlushOptions>();
      if (options.retry) destinationOf(options).spool().retryRefused();
      const result = await withMemory(options, { role: "agent" }, (memory) =>
        flush(memory, options, options.timeout * SECOND),
      );
      printResult(result, render, options);
      if (result.pending + result.failed > 0) process.exitCode = FAILURE;
    });
}

function render({ stored, pending, failed, created }: Flushed): string {
  const rest =
    pending + failed === 0
      ? "Nothing waits."
      : `${pending} pending and ${failed} failed, all kept for later.`;
  return [`Stored ${count(stored, "write")}. ${rest}`, ...newsOf(created)].join("\n");
}
