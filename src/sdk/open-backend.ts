import { openDatabase } from "../adapters/db/open-database.ts";
import { chooseRetrieval } from "../adapters/embedders/choose-retrieval.ts";
import { defaultStore } from "../adapters/files/user-folders.ts";
import { chooseModel } from "../adapters/models/choose-model.ts";
import type { Actor, Policy } from "../core/actor.ts";
import type { Clock } from "../core/clock.ts";
import { parseInput } from "../core/parse-input.ts";
import type { Database } from "../core/ports/store.ts";
import { settingsSchema } from "../core/settings.ts";
import { settlePolicy } from "../gate/index.ts";
import type { Runtime } from "../operations/invoke.ts";
import { checkOptions, type OpenOptions } from "./options.ts";

/** An open database and the models beside it, which many callers can share. */
export interface Backend {
  database: Database;
  now: Clock;
  /** A runtime for one caller. It has no machine and no defaults, so it reads no file. */
  runtimeFor(tenant: string, actor: Actor): Promise<Runtime>;
}

/** Picks the adapters that `options` ask for. The caller closes `database`. */
export async function openBackend(options: OpenOptions): Promise<Backend> {
  checkOptions(options);
  const { now = () => new Date(), policy: asked = "solo", onProgress } = options;
  const settings = parseInput(settingsSchema, options.settings ?? {}, "settings");
  const model = await chooseModel(options.model, settings);
  const retrieval = await chooseRetrieval(options, settings);
  const database = await openDatabase(options.db ?? defaultStore());
  const storedFor = new Set<string>();

  async function runtimeFor(tenant: string, actor: Actor): Promise<Runtime> {
    const store = database.store({ tenant, actor: actor.name });
    // Nothing is stricter than team, so a server that asks for it need not read the stored policy on each request.
    const settled: Policy =
      asked === "team" && storedFor.has(tenant) ? asked : await settlePolicy({ store, now }, asked);
    storedFor.add(tenant);
    // Settings belong to one user or project, so they tighten this connection and are never stored.
    const policy = settings.policy === "team" ? "team" : settled;
    return { store, actor, policy, settings, now, model, ...retrieval, defaults: {}, onProgress };
  }

  return { database, now, runtimeFor };
}
