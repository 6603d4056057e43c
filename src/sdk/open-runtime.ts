import { openSqlite } from "../adapters/db/sqlite/open-sqlite.ts";
import { chooseRetrieval } from "../adapters/embedders/choose-retrieval.ts";
import { localMachine } from "../adapters/local-machine.ts";
import { chooseModel } from "../adapters/models/choose-model.ts";
import { defaultStore } from "../adapters/user-folders.ts";
import { parseInput } from "../core/parse-input.ts";
import { settingsSchema } from "../core/settings/settings.ts";
import { settlePolicy } from "../evolution/policy.ts";
import type { Runtime } from "../operations/invoke.ts";
import { checkOptions, type OpenOptions } from "./options.ts";

/** The only tenant of an embedded store. */
export const LOCAL_TENANT = "local";

export interface OpenRuntime {
  runtime: Runtime;
  close(): Promise<void>;
}

/** Picks the adapters that `options` ask for. */
export async function openRuntime(options: OpenOptions): Promise<OpenRuntime> {
  checkOptions(options);
  const { role = "maintainer", actor = role, now = () => new Date(), project, cwd, onProgress } = options;
  const settings = parseInput(settingsSchema, options.settings ?? {}, "settings");
  const model = await chooseModel(options.model, settings);
  const retrieval = await chooseRetrieval(options, settings);

  const database = await openSqlite(options.db ?? defaultStore());
  try {
    const store = database.store({ tenant: LOCAL_TENANT, actor });
    const policy = await settlePolicy({ store, now }, options.policy ?? "solo");
    const runtime: Runtime = {
      store,
      actor: { name: actor, role },
      // Settings belong to one user or project, so they tighten this connection and are never stored.
      policy: settings.policy === "team" ? "team" : policy,
      settings,
      now,
      machine: localMachine(),
      model,
      ...retrieval,
      defaults: { project, cwd },
      onProgress,
    };
    return { runtime, close: () => database.close() };
  } catch (error) {
    await database.close();
    throw error;
  }
}
