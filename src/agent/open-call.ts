import { inspect } from "node:util";
import { messageOf } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { normaliseCall } from "../core/records/tool-call.ts";
import { hideEchoes, hideValues } from "./hide-values.ts";
import { parametersOf } from "./parameters.ts";
import { plainData } from "./plain-data.ts";
import { errorInResponse, readError } from "./read-error.ts";
import { seemsSecret, sortParameters, textsOf } from "./sort-parameters.ts";
import type { Guidance, ToolSession } from "./tool-session.ts";
import { withValue } from "./with-value.ts";

const LONGEST_OUTPUT = 64_000;

/** A tool's call that may go ahead. Each way to end it records the call and writes back how lessons went. */
export interface OpenCall {
  /** Gives the advice to pass on, which may be empty. `failed` overrules what the result shows. */
  returned(result: unknown, failed?: boolean): Promise<string>;
  /** Gives what to throw: the same error, or one like it with advice after its message. */
  threw(error: unknown): Promise<unknown>;
}

interface Ending {
  ok: boolean;
  output: string;
  exit_code?: number;
}

/** Asks for cautions against a call. It throws if a lesson that a maintainer enforces stops the call. */
export async function openCall(session: ToolSession, name: string, input: unknown): Promise<OpenCall> {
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

  return {
    returned: async (result, failed) => conclude(await endingOf(result, failed)),
    async threw(error) {
      const output = [streamsOf({ stdout: Object(error).stdout }), readError(error).text]
        .filter(Boolean)
        .join("\n");
      const advice = await conclude({ ok: false, output, ...exitCodeOf(error) });
      return advice === "" ? error : advised(error, advice);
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
function advised(error: unknown, advice: string): Error {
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
