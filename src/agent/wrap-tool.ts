import { inspect } from "node:util";
import { HardwonError, messageOf } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { recordedCall } from "../core/records/run.ts";
import { hideEchoes, hideValues } from "./hide-values.ts";
import { parametersOf, plainData, withValue } from "./parameters.ts";
import { errorInResponse, readError } from "./read-error.ts";
import { seemsSecret, sortParameters, textsOf } from "./sort-parameters.ts";
import type { Guidance, ToolSession } from "./tool-session.ts";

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
    if ("denial" in call) throw new Error(call.denial);
    let result: Result;
    try {
      result = await execute(input, ...rest);
    } catch (error) {
      throw advised(error, await call.threw(error));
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
    if ("denial" in call) throw new Error(call.denial);
    let last = undefined as Result;
    try {
      for await (last of execute(input, ...rest)) yield last;
    } catch (error) {
      throw advised(error, await call.threw(error));
    }
    const final = withAdvice(last, await call.returned(last, options.failed?.(last)), options);
    if (final !== last) yield final;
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

const LONGEST_OUTPUT = 64_000;

/** A tool's call that may go ahead. Each way to end it records the call, writes back how lessons went, and gives the advice. */
interface OpenCall {
  /** `failed` overrules what the result shows. */
  returned(result: unknown, failed?: boolean): Promise<string>;
  threw(error: unknown): Promise<string>;
}

interface Ending {
  ok: boolean;
  output: string;
  exit_code?: number;
}

/** Asks for cautions against a call. It gives a denial if a lesson that a maintainer enforces stops the call. */
export async function openCall(
  session: ToolSession,
  name: string,
  input: unknown,
): Promise<OpenCall | { denial: string }> {
  const { cleared, secrets } = withoutSecrets(input);
  const call = recordedCall(name, cleared);
  const step = { type: "step", key: newId("call"), ...call } as const;
  const cautions = await session.ask({ moment: "before_call", ...call });
  if (cautions.some(({ occasion }) => occasion === "denial")) {
    await session.record({ ...step, output: "", ok: false, aborted: true }, cautions);
    return { denial: adviceIn(cautions) };
  }

  async function conclude({ output: raw, ...verdict }: Ending): Promise<string> {
    const output = hideEchoes(raw.slice(-LONGEST_OUTPUT), secrets);
    const remedies = verdict.ok
      ? []
      : await session.ask({ moment: "after_call", ...call, output, ok: false }, cautions);
    await session.record({ ...step, ...verdict, output }, [...cautions, ...remedies]);
    return adviceIn([...cautions, ...remedies]);
  }

  return {
    returned: async (result, failed) => conclude(await endingOf(result, failed)),
    async threw(error) {
      const output = [streamsOf({ stdout: Object(error).stdout }), readError(error).text]
        .filter(Boolean)
        .join("\n");
      return conclude({ ok: false, output, ...exitCodeOf(error) });
    },
  };
}

async function endingOf(result: unknown, failed: boolean | undefined): Promise<Ending> {
  const { ok, isError } = Object(result) as Record<string, unknown>;
  const refusal = await errorInResponse(result);
  const exit = exitCodeOf(result);
  return {
    ...exit,
    ok: !(failed ?? (ok === false || isError === true || Boolean(refusal ?? exit.exit_code))),
    output:
      refusal?.message ??
      streamsOf(result) ??
      (typeof result === "string" ? result : inspect(result, { depth: 4 })),
  };
}

function streamsOf(outcome: unknown): string | undefined {
  const { stdout, stderr } = Object(outcome) as Record<string, unknown>;
  const streams = [stdout, stderr].filter((stream) => typeof stream === "string" || Buffer.isBuffer(stream));
  return streams.length > 0 ? streams.join("\n").trim() : undefined;
}

function exitCodeOf(outcome: unknown): Pick<Ending, "exit_code"> {
  const { exit_code, exitCode, code, status, stderr } = Object(outcome) as Record<string, unknown>;
  const found = [exit_code, exitCode, ...(stderr === undefined ? [] : [code, status])].find(
    Number.isSafeInteger,
  );
  return found === undefined ? {} : { exit_code: found as number };
}

/** A loop that goes by an error's `name`, `code` or `status` still finds them. The error itself may be shared, so it stays as it is. */
function advised(error: unknown, advice: string): unknown {
  if (advice === "") return error;
  const message = `${messageOf(error)}\n\n${advice}`;
  const fields = error instanceof Error ? { ...error, name: error.name } : {};
  return Object.assign(new Error(message, { cause: error }), fields, { message, cause: error });
}

function withoutSecrets(input: unknown): { cleared: unknown; secrets: string[] } {
  let cleared = plainData(input);
  const secrets = textsOf(sortParameters(cleared, {}).filter(seemsSecret));
  for (const { path, value } of secrets.length > 0 ? parametersOf(cleared) : []) {
    const hidden = hideValues(`${value}`, secrets);
    if (hidden !== `${value}`) cleared = withValue(cleared, path, hidden);
  }
  return { cleared, secrets };
}

function adviceIn(guidance: readonly Guidance[]): string {
  return guidance.flatMap(({ text }) => text || []).join("\n");
}
