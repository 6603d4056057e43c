import type { Clock } from "../core/clock.ts";
import type { Viewer } from "../core/records/owner.ts";
import type { OperationName } from "../operations/catalogue.ts";
import type { AgentOptions } from "./agent-options.ts";
import type { Caller } from "./caller.ts";
import { type Agent, createAgent } from "./create-agent.ts";
import { memoryTools, type ToolDefinition } from "./memory-tools.ts";
import { type SessionOptions, ToolSession } from "./tool-session.ts";
import { type Advised, type WrapOptions, wrapStream, wrapTool } from "./wrap-tool.ts";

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

/** All that an agent's author needs. `callerFor` gives a connection bound to a user, without the maintainer role. */
export function agentKit(
  callerFor: (user: Viewer) => Caller,
  {
    now = () => new Date(),
    ...home
  }: { project?: string | undefined; cwd?: string | undefined; now?: Clock } = {},
): AgentKit {
  function session(options: SessionOptions = {}): Session {
    const memory = callerFor(options.user_id?.trim() ?? null);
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

  return {
    ...session(),
    session,
    agent: (options) => createAgent(callerFor(options.user_id?.trim() ?? null), options, now),
  };
}
