import type { AgentOptions } from "../agent/agent-options.ts";
import { type Agent, createAgent } from "../agent/create-agent.ts";
import { atMost } from "../core/actor.ts";
import { invoke } from "../operations/invoke.ts";
import { openRuntime } from "./open-runtime.ts";
import type { OpenOptions } from "./options.ts";
import { type Connection, trackCalls } from "./track-calls.ts";

export interface Hardwon extends Connection {
  /** A loop around `execute` that plans, executes, reflects and memorises. */
  agent<Task = Record<string, unknown>, Result = unknown>(
    options: AgentOptions<Task, Result>,
  ): Agent<Task, Result>;
}

/** Opens a store, creating it if need be. With no options nothing is downloaded and no model is called. */
export async function open(options: OpenOptions = {}): Promise<Hardwon> {
  const { runtime, close } = await openRuntime(options);
  // Whatever acts for an agent gets a way in of its own, which never holds the maintainer role.
  const held = { ...runtime, actor: atMost(runtime.actor, "agent") };
  const forAgents = trackCalls((operation, input) => invoke(held, operation, input), close);
  return {
    ...trackCalls((operation, input) => invoke(runtime, operation, input), forAgents.close),
    agent: (agentOptions) => createAgent(forAgents, agentOptions, runtime.now),
  };
}
