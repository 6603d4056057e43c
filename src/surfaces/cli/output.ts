import { cleanText } from "../../core/clean-text.ts";
import { describeError, isBadInput, type Warning } from "../../core/errors.ts";
import type { GlobalOptions } from "./options.ts";

export const FAILURE = 1;
export const BAD_INPUT = 2;

/** Prints a result on stdout, as JSON or as `render` words it. In text, warnings go to stderr. */
export function printResult<Result extends object>(
  result: Result & { warnings?: Warning[] | undefined },
  render: (result: Result) => string,
  { json }: GlobalOptions,
): void {
  if (json) {
    console.log(JSON.stringify(result, null, 2));
    return;
  }
  console.log(render(result));
  printWarnings(result.warnings);
}

export function printWarnings(warnings: readonly Warning[] = []): void {
  for (const { code, message } of warnings) console.error(cleanText(`warning: ${message} (${code})`));
}

/** Prints a failure on stderr and sets the exit code. */
export async function printError(error: unknown, { json }: GlobalOptions): Promise<void> {
  const { inCommands } = await import("./in-commands.ts");
  const report = describeError(error);
  console.error(
    json
      ? JSON.stringify({ error: report })
      : cleanText(`error: ${report.message} (${report.code})\n${inCommands(report.hint)}`),
  );
  if (process.env.HARDWON_DEBUG) console.error(error);
  process.exitCode = isBadInput(error) ? BAD_INPUT : FAILURE;
}
