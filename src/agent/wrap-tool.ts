import { HardwonError } from "../core/errors.ts";
import { openCall } from "./open-call.ts";
import type { ToolSession } from "./tool-session.ts";

/** A tool's result, with advice beside it when there is any. Text stays text. */
export type Advised<Result> = Result | string | { result: Result; advice: string };

export interface WrapOptions<Result> {
  /** Says whether a result is a failure, where no exit code, `ok`, `isError` or HTTP status shows it. */
  failed?: ((result: Result) => boolean) | undefined;
  /** Takes the advice on a result, which then comes back as it is. */
  onAdvice?: ((advice: string) => void) | undefined;
}

/**
 * The same tool, with memory: it passes on cautions, records the call, adds advice to a failure and writes back
 * how lessons went. A lesson that a maintainer enforces stops the call, which then throws.
 */
export function wrapTool<Input, Rest extends unknown[], Result>(
  session: ToolSession,
  name: string,
  execute: (input: Input, ...rest: Rest) => Result | Promise<Result>,
  options: WrapOptions<Result> = {},
): (input: Input, ...rest: Rest) => Promise<Advised<Result>> {
  checkTool(name, execute);
  return async (input, ...rest) => {
    const call = await openCall(session, name, input);
    let result: Result;
    try {
      result = await execute(input, ...rest);
    } catch (error) {
      throw await call.threw(error);
    }
    return withAdvice(result, await call.returned(result, options.failed?.(result)), options);
  };
}

/**
 * `wrapTool` for a tool that yields. Its last value is its result, and is yielded once more if advice goes with it.
 * A call that its reader abandons has no outcome, and is not recorded.
 */
export function wrapStream<Input, Rest extends unknown[], Result>(
  session: ToolSession,
  name: string,
  execute: (input: Input, ...rest: Rest) => AsyncIterable<Result>,
  options: WrapOptions<Result> = {},
): (input: Input, ...rest: Rest) => AsyncIterable<Advised<Result>> {
  checkTool(name, execute);
  return async function* (input, ...rest) {
    const call = await openCall(session, name, input);
    let last = undefined as Result;
    try {
      for await (last of execute(input, ...rest)) yield last;
    } catch (error) {
      throw await call.threw(error);
    }
    const advised = withAdvice(last, await call.returned(last, options.failed?.(last)), options);
    if (advised !== last) yield advised;
  };
}

function withAdvice<Result>(
  result: Result,
  advice: string,
  { onAdvice }: WrapOptions<Result>,
): Advised<Result> {
  if (advice === "") return result;
  if (!onAdvice) return typeof result === "string" ? `${result}\n\n${advice}` : { result, advice };
  onAdvice(advice);
  return result;
}

function checkTool(name: unknown, execute: unknown): void {
  if (typeof name === "string" && name !== "" && typeof execute === "function") return;
  throw new HardwonError(
    "invalid_input",
    "A tool needs a name and a function.",
    'Give both, as in wrapTool("shell", runCommand).',
  );
}
