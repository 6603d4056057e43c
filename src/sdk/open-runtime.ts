import { localMachine } from "../adapters/local-machine.ts";
import type { Runtime } from "../operations/invoke.ts";
import { LOCAL_TENANT, openBackend } from "./open-backend.ts";
import type { OpenOptions } from "./options.ts";

export interface OpenRuntime {
  runtime: Runtime;
  close(): Promise<void>;
}

/** A runtime for a caller on this computer, with a database of its own. */
export async function openRuntime(options: OpenOptions): Promise<OpenRuntime> {
  const { database, runtimeFor } = await openBackend(options);
  const { tenant = LOCAL_TENANT, role = "maintainer", actor = role, project, cwd } = options;
  try {
    const runtime = await runtimeFor(tenant, { name: actor, role });
    return {
      runtime: { ...runtime, machine: localMachine(), defaults: { project, cwd } },
      close: () => database.close(),
    };
  } catch (error) {
    await database.close();
    throw error;
  }
}
