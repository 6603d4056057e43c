import { localMachine } from "../adapters/local-machine.ts";
import { type AgentKit, agentKit } from "../agent/agent-kit.ts";
import { atMost } from "../core/actor.ts";
import type { Viewer } from "../core/records/owner.ts";
import { boundTo, invoke, type Runtime } from "../operations/invoke.ts";
import type { Operations } from "./bind-operations.ts";
import { LOCAL_TENANT } from "./destination.ts";
import { openBackend } from "./open-backend.ts";
import type { OpenOptions } from "./options.ts";
import { CallTracker, type Connection } from "./track-calls.ts";

export interface Hardwon extends Connection, AgentKit {}

/** Opens a store, creating it if need be. With no options nothing is downloaded and no model is called. */
export async function open(options: OpenOptions = {}): Promise<Hardwon> {
  const { runtime, close } = await openRuntime(options);
  // Whatever acts for an agent gets a way in of its own, which never holds the maintainer role.
  const held = { ...runtime, actor: atMost(runtime.actor, "agent") };
  const calls = new CallTracker(close);
  const forAgents = (user: Viewer): Operations =>
    calls.bind((operation, input) => invoke(boundTo(held, user), operation, input));
  return {
    ...calls.connection((operation, input) => invoke(runtime, operation, input)),
    ...agentKit(forAgents, { ...runtime.defaults, now: runtime.now }),
  };
}

export interface OpenRuntime {
  runtime: Runtime;
  close(): Promise<void>;
}

/** A runtime for a caller on this computer, with a database of its own. */
export async function openRuntime(options: OpenOptions): Promise<OpenRuntime> {
  const { database, runtimeFor } = await openBackend(options);
  const { tenant = LOCAL_TENANT, role = "maintainer", actor = role, project, cwd } = options;
  try {
    const runtime = await runtimeFor(tenant, { name: actor, role, user: options.user_id });
    return {
      runtime: { ...runtime, machine: localMachine(), defaults: { project, cwd } },
      close: () => database.close(),
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}
