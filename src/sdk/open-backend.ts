import { rmSync, statSync } from "node:fs";
import { openDatabase } from "../adapters/db/open-database.ts";
import { copiesBeside, copyBeside, moveStore } from "../adapters/db/sqlite/open-file.ts";
import { chooseRetrieval } from "../adapters/embedders/choose-retrieval.ts";
import { defaultStore } from "../adapters/files/user-folders.ts";
import { chooseModel } from "../adapters/models/choose-model.ts";
import type { Actor, Policy } from "../core/actor.ts";
import type { Clock } from "../core/clock.ts";
import { messageOf, type Warning } from "../core/errors.ts";
import { parseInput } from "../core/parse-input.ts";
import type { Copies, Named } from "../core/ports/erasure-records.ts";
import type { Database } from "../core/ports/store.ts";
import { settingsSchema } from "../core/settings.ts";
import { settlePolicy } from "../gate/index.ts";
import { recheckStored } from "../learn/index.ts";
import { forget } from "../operations/contracts/index.ts";
import { invoke, type Runtime } from "../operations/invoke.ts";
import { destinationOf } from "./destination.ts";
import { forgetQueued } from "./forget-queued.ts";
import { checkOptions, type OpenOptions } from "./options.ts";

const UPGRADER: Actor = { name: "upgrade", role: "maintainer" };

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
  const db = options.db ?? defaultStore();
  const database = await openDatabase(db);
  const storedFor = new Set<string>();

  async function runtimeFor(tenant: string, actor: Actor): Promise<Runtime> {
    const store = database.store({ tenant, actor: actor.name });
    // Nothing is stricter than team, so a server that asks for it need not read the stored policy on each request.
    const settled: Policy =
      asked === "team" && storedFor.has(tenant) ? asked : await settlePolicy({ store, now }, asked);
    // Settings belong to one user or project, so they tighten this connection and are never stored.
    const policy = settings.policy === "team" ? "team" : settled;
    const copies: Copies = {
      forgetQueued: (input, erase) => forgetQueued(destinationOf({ db, tenant }).spool(), input, erase),
      forget: (input) => forgetInCopies({ db, tenant }, actor, input),
    };
    const runtime = {
      store,
      copies,
      actor,
      policy,
      settings,
      now,
      model,
      ...retrieval,
      defaults: {},
      onProgress,
    };
    if (!storedFor.has(tenant)) {
      // The first caller may be limited to one project or user, and the whole tenant is checked.
      const whole = { store: database.store({ tenant, actor: UPGRADER.name }), actor: UPGRADER };
      await recheckStored({ ...runtime, ...whole, warn: () => undefined, progress: () => undefined });
    }
    storedFor.add(tenant);
    return runtime;
  }

  return { database, now, runtimeFor };
}

async function forgetInCopies(
  store: { db: string; tenant: string },
  actor: Actor,
  input: Named,
): Promise<Warning[]> {
  const destination = destinationOf(store);
  if (!destination.file) return [];
  const warnings: Warning[] = [];
  for (const copy of copiesBeside(destination.file, "upgraded")) {
    // Erasing in it migrates it, so it can't keep a name that says its format.
    const replaced = copyBeside(destination.file, "replaced", statSync(copy).mtime);
    moveStore(copy, replaced);
    const message = `${copy}, which was made before an upgrade, is now ${replaced}. To erase in it too, it was upgraded, so an earlier release no longer opens it.`;
    warnings.push({ code: "copy_upgraded", message });
  }
  for (const backup of copiesBeside(destination.file, "backup")) {
    const message = `The records are erased, but the backup ${backup} is left as it is, and may hold them. Delete it once you can do without it.`;
    warnings.push({ code: "copy_remains", message });
  }
  for (const db of copiesBeside(destination.file, "replaced")) {
    const obstacle = await forgetIn({ ...store, db }, actor, input).catch(messageOf);
    if (obstacle === undefined) continue;
    const message = `The records are erased, but ${db}, which a restore or an upgrade set aside, may still hold them. Delete it. ${obstacle}`;
    warnings.push({ code: "copy_remains", message });
  }
  return warnings;
}

/** Says what stood in the way, if anything did. */
async function forgetIn(
  { db, tenant }: { db: string; tenant: string },
  actor: Actor,
  input: Named,
): Promise<string | undefined> {
  const { database, runtimeFor } = await openBackend({ db }).finally(() => {
    // Opening a copy of an older format backs it up, and erasing in the copy would go on to that one.
    for (const backup of copiesBeside(db, "upgraded")) rmSync(backup);
  });
  try {
    // The store itself has found the call to be within the caller's projects.
    const runtime = await runtimeFor(tenant, { ...actor, projects: undefined });
    const { warnings = [] } = await invoke(runtime, forget, { ...input, compact: true });
    return warnings.find(({ code }) => code === "bytes_remain")?.message;
  } finally {
    await database.close();
  }
}
