import { inspect } from "node:util";
import { messageOf } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { normaliseCall } from "../core/records/tool-call.ts";
import { hideEchoes, hideValues } from "./hide-values.ts";
import { roleOf } from "./parameter-role.ts";
import { parametersOf, withValue } from "./parameters.ts";
import { errorInResponse, readError } from "./read-error.ts";
import type { Guidance, ToolSession } from "./tool-session.ts";

const LONGEST_OUTPUT = 64_000;

/** A tool's result, with advice beside it when there is any. Text stays text. */
export type Advised<Result> = Result | string | { result: Result; advice: string };

export interface WrapOptions<Result> {
  /** Says whether a result is a failure, where no exit code, `ok`, `isError` or HTTP status shows it. */
  failed?: ((result: Result) => boolean) | undefined;
}

/**
 * The same tool, with memory: it passes on cautions, records the call, adds advice to a failure and writes back
 * how lessons went. A lesson that a maintainer enforces stops the call, which then throws.
 */
export function wrapTool<Input, Rest extends unknown[], Result>(
  session: ToolSession,
  name: string,
  execute: (input: Input, ...rest: Rest) => Result | Promise<Result>,
  { failed }: WrapOptions<Result> = {},
): (input: Input, ...rest: Rest) => Promise<Advised<Result>> {
  return async (input, ...rest) => {
    const { cleared, secrets } = withoutSecrets(input);
    const call = normaliseCall(name, cleared);
    const step = { type: "step", key: newId("call"), ...call } as const;
    const cautions = await session.ask({ about: "call", call, can_deny: true, can_advise: true });
    if (cautions.some(({ occasion }) => occasion === "denial")) {
      await session.record({ ...step, output: "", ok: false, aborted: true }, cautions);
      throw new Error(adviceIn(cautions));
    }

    async function conclude({ output: raw, ...verdict }: Ending): Promise<string> {
      const output = hideEchoes(raw.slice(-LONGEST_OUTPUT), secrets);
      const in_view = cautions.flatMap(({ items }) => items.map(({ id }) => id));
      const remedies = verdict.ok ? [] : await session.ask({ about: "failure", error: output, in_view });
      await session.record({ ...step, ...verdict, output }, [...cautions, ...remedies]);
      return adviceIn([...cautions, ...remedies]);
    }

    let result: Result;
    try {
      result = await execute(input, ...rest);
    } catch (error) {
      const advice = await conclude({ ok: false, output: readError(error).text, ...exitCodeOf(error) });
      throw advice === "" ? error : new Error(`${messageOf(error)}\n\n${advice}`, { cause: error });
    }
    const advice = await conclude(await endingOf(result, failed));
    if (advice === "") return result;
    return typeof result === "string" ? `${result}\n\n${advice}` : { result, advice };
  };
}

interface Ending {
  ok: boolean;
  output: string;
  exit_code?: number;
}

async function endingOf<Result>(result: Result, failed: WrapOptions<Result>["failed"]): Promise<Ending> {
  const { ok, isError, stdout, stderr } = Object(result) as Record<string, unknown>;
  const refusal = await errorInResponse(result);
  const exit = exitCodeOf(result);
  const streams = [stdout, stderr].filter((stream) => typeof stream === "string");
  const printed = streams.length > 0 ? streams.join("\n").trim() : undefined;
  return {
    ...exit,
    ok: !(failed?.(result) ?? (ok === false || isError === true || Boolean(exit.exit_code))),
    output:
      refusal?.message ?? printed ?? (typeof result === "string" ? result : inspect(result, { depth: 4 })),
  };
}

function exitCodeOf(outcome: unknown): Pick<Ending, "exit_code"> {
  const { exit_code, exitCode, code, status, stderr } = Object(outcome) as Record<string, unknown>;
  const found = [exit_code, exitCode, ...(stderr === undefined ? [] : [code, status])].find(
    Number.isSafeInteger,
  );
  return found === undefined ? {} : { exit_code: found as number };
}

function withoutSecrets(input: unknown): { cleared: unknown; secrets: string[] } {
  const parameters = parametersOf(input).filter(({ value }) => typeof value === "string");
  const secrets = parameters.filter((each) => roleOf(each, {}) === "secret").map(({ value }) => `${value}`);
  let cleared = input;
  for (const { path, value } of parameters) {
    const hidden = hideValues(`${value}`, secrets);
    if (hidden !== value) cleared = withValue(cleared, path, hidden);
  }
  return { cleared, secrets };
}

function adviceIn(guidance: readonly Guidance[]): string {
  return guidance.flatMap(({ text }) => text || []).join("\n");
}
