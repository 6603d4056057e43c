import { inspect } from "node:util";
import type { Clock } from "../core/clock.ts";
import { HardwonError, messageOf } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { normaliseCall } from "../core/records/run.ts";
import type { OperationName } from "../operations/catalogue.ts";
import type { AgentOptions } from "./agent-options.ts";
import type { Caller } from "./caller.ts";
import { type Agent, createAgent } from "./create-agent.ts";
import { hideEchoes, hideValues } from "./hide-values.ts";
import { memoryTools, type ToolDefinition } from "./memory-tools.ts";
import { parametersOf, withValue } from "./parameters.ts";
import { plainData } from "./plain-data.ts";
import { errorInResponse, readError } from "./read-error.ts";
import { seemsSecret, sortParameters, textsOf } from "./sort-parameters.ts";
import { type Guidance, type SessionOptions, ToolSession } from "./tool-session.ts";

/** Memory for one conversation of a tool-calling loop. */
export interface Session {
  /** Text for the system prompt, empty when there is nothing to say. With a task, only what is about it. */
  brief(task?: string, options?: { max_tokens?: number }): Promise<string>;
  /** The same tool, which now passes on cautions, is recorded, advises on failure and writes outcomes back. */
  wrapTool<Input, Rest extends unknown[], Result>(
    name: string,
    execute: (input: Input, ...rest: Rest) => Result | Promise<Result>,
    options?: WrapOptions<Result>,
  ): (input: Input, ...rest: Rest) => Promise<Advised<Result>>;
  /** `wrapTool` for a tool that yields. Its last value is its result, and comes once more if advice goes with it. */
  wrapStream<Input, Rest extends unknown[], Result>(
    name: string,
    execute: (input: Input, ...rest: Rest) => AsyncIterable<Result>,
    options?: WrapOptions<Result>,
  ): (input: Input, ...rest: Rest) => AsyncIterable<Advised<Result>>;
  /** Operations as tools for a model. The default is recall, retain, playbook_recall and playbook_save. */
  tools(names?: readonly OperationName[]): ToolDefinition[];
}

/** Its own `brief`, `wrapTool` and `tools` are one session that lasts as long as the connection. */
export interface AgentKit extends Session {
  /** A loop around `execute` that plans, executes, reflects and memorises. */
  agent<Task = Record<string, unknown>, Result = unknown>(
    options: AgentOptions<Task, Result>,
  ): Agent<Task, Result>;
  session(options?: SessionOptions): Session;
}

/** All that an agent's author needs, on a connection that must not hold the maintainer role. */
export function agentKit(
  memory: Caller,
  {
    now = () => new Date(),
    ...home
  }: { project?: string | undefined; cwd?: string | undefined; now?: Clock } = {},
): AgentKit {
  function session(options: SessionOptions = {}): Session {
    // The connection's folder says nothing about another project.
    const isElsewhere = options.project !== undefined && options.project !== home.project;
    const conversation = new ToolSession(memory, { ...(!isElsewhere && home), ...options }, now);
    return {
      brief: (task, { max_tokens } = {}) => conversation.brief(task, max_tokens),
      wrapTool: (name, execute, wrapOptions) => wrapTool(conversation, name, execute, wrapOptions),
      wrapStream: (name, execute, wrapOptions) => wrapStream(conversation, name, execute, wrapOptions),
      tools: (names) => memoryTools(memory, conversation.place, names),
    };
  }

  return { ...session(), session, agent: (options) => createAgent(memory, options, now) };
}

/** A tool's result, with advice beside it when there is any. Text stays text. */
type Advised<Result> = Result | string | { result: Result; advice: string };

interface WrapOptions<Result> {
  /** Says whether a result is a failure, where no exit code, `ok`, `isError` or HTTP status shows it. */
  failed?: ((result: Result) => boolean) | undefined;
  /** Takes the advice on a result, which then comes back as it is. */
  onAdvice?: ((advice: string) => void) | undefined;
}

/**
 * The same tool, with memory: it passes on cautions, records the call, adds advice to a failure and writes back
 * how lessons went. A lesson that a maintainer enforces stops the call, which then throws.
 */
function wrapTool<Input, Rest extends unknown[], Result>(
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
function wrapStream<Input, Rest extends unknown[], Result>(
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
async function openCall(session: ToolSession, name: string, input: unknown): Promise<OpenCall> {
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
