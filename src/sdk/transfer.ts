import { existsSync, statSync } from "node:fs";
import { isStoreDump, openDump, writeDump } from "../adapters/db/transfer/dump-file.ts";
import type { Context } from "../core/context.ts";
import { HardwonError, type Warning } from "../core/errors.ts";
import type { Loaded } from "../core/ports/store.ts";
import { count } from "../core/wording.ts";
import { proposeOffered } from "../gate/index.ts";
import { recheckStored } from "../learn/index.ts";
import { analyse } from "../memory/index.ts";
import { LOCAL_TENANT } from "./destination.ts";
import { type Backend, openBackend } from "./open-backend.ts";
import type { OpenOptions } from "./options.ts";

export { isStoreDump };

export interface Exported {
  path: string;
  /** The number of rows of each table that has any. */
  rows: Record<string, number>;
}

export interface Imported extends Loaded {
  /** Of a merged dump's lessons, how many now wait for review and how many failed the security check. */
  candidates: number;
  rejected: number;
  warnings: Warning[];
}

/** Writes the whole of the store that `options` name to a JSON Lines file. It overwrites only an earlier dump. */
export async function exportStore(path: string, options: OpenOptions = {}): Promise<Exported> {
  const existing = existsSync(path) ? statSync(path) : undefined;
  if (existing && !(existing.isFile() && (existing.size === 0 || (await isStoreDump(path))))) {
    throw new HardwonError("conflict", `${path} exists already, and is no dump.`, "Choose another name.");
  }
  return asMaintainer(options, async ({ database, now }, tenant) => {
    const rows: Exported["rows"] = {};
    await writeDump(path, { exported_at: now().toISOString() }, (write) =>
      database.dumpTenant(tenant, (batch) => {
        rows[batch.table] = (rows[batch.table] ?? 0) + batch.rows.length;
        return write(batch);
      }),
    );
    return { path, rows };
  });
}

/**
 * Loads a dump, all or nothing, and calls no model. An empty store becomes the dumped one. A store in use, or
 * any store with `foreign`, keeps its own history: it gains the memories and runs, and the lessons as candidates.
 */
export async function importStore(
  path: string,
  { foreign = false, ...options }: OpenOptions & { foreign?: boolean | undefined } = {},
): Promise<Imported> {
  const dump = await openDump(path);
  return asMaintainer(options, async ({ database, runtimeFor }, tenant) => {
    const actor = options.actor ?? "maintainer";
    const runtime = await runtimeFor(tenant, { name: actor, role: "maintainer" });
    const warnings: Warning[] = [];
    const context: Context = {
      ...runtime,
      warn: (warning) => warnings.push(warning),
      progress: () => undefined,
    };
    let lessons = { candidates: 0, rejected: 0 };

    const loaded = await database.loadTenant({ tenant, actor }, dump, {
      foreign,
      analyse,
      async afterRestore(store) {
        const recalled = await recheckStored({ ...context, store });
        if (recalled === 0) return;
        const message = `${count(recalled, "lesson")} that earlier rules released unreviewed went back to review.`;
        warnings.push({ code: "lessons_rechecked", message });
      },
      async afterMerge(store, offered, added) {
        lessons = await proposeOffered({ ...context, store }, offered);
        if (!hasGained({ added, ...lessons })) return;
        const at = context.now().toISOString();
        await store.audit.append({
          at,
          action: "store_merged",
          subject_id: dump.digest,
          payload: { added, ...lessons },
        });
      },
    });
    const imported = { ...loaded, ...lessons };
    return { ...imported, warnings: [...warnings, ...surprisesIn(imported, foreign)] };
  });
}

function hasGained({
  added,
  candidates,
  rejected,
}: Pick<Imported, "added" | "candidates" | "rejected">): boolean {
  return Object.keys(added).length + candidates + rejected > 0;
}

function surprisesIn({ mode, renamed, ...gains }: Omit<Imported, "warnings">, foreign: boolean): Warning[] {
  const warnings: Warning[] = [];
  if (mode === "merged" && !foreign && hasGained(gains)) {
    warnings.push({
      code: "store_in_use",
      message:
        "The store has a history of its own, so new lessons arrived as candidates, without their approvals and outcomes. To keep those, import into an empty store.",
    });
  }
  if (renamed > 0) {
    warnings.push({
      code: "ids_taken",
      message: `Another tenant has the ids of ${count(renamed, "record")}, so here those ids end in a suffix.`,
    });
  }
  return warnings;
}

async function asMaintainer<T>(
  options: OpenOptions,
  work: (backend: Backend, tenant: string) => Promise<T>,
): Promise<T> {
  const { role = "maintainer", tenant = LOCAL_TENANT } = options;
  if (role !== "maintainer") {
    const message = `Moving a whole store needs the maintainer role, and the caller has the ${role} role.`;
    throw new HardwonError("forbidden", message, "Ask a maintainer to do it.");
  }
  const backend = await openBackend({ ...options, embedder: "none", reranker: "none" });
  try {
    return await work(backend, tenant);
  } finally {
    await backend.database.close();
  }
}
