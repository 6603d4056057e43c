import type { Kysely } from "kysely";
import { HardwonError } from "../../core/errors.ts";
import { FORMAT_VERSION, MIGRATIONS } from "./migrations/index.ts";
import { Schema } from "./migrations/schema.ts";
import type { SqlDialect } from "./sql-scope.ts";

/** Where a dialect keeps the format version. */
export interface FormatMarker {
  dialect: SqlDialect;
  /** 0 for an empty database. Inside a transaction, it also keeps other processes from migrating. */
  read(db: Kysely<unknown>): Promise<number>;
  /** Called before a store is changed, while no other process can write to it. */
  backUp?(version: number): Promise<void>;
  write(db: Kysely<unknown>, version: number): Promise<void>;
}

export function refuseNewerFormat(version: number): void {
  if (version <= FORMAT_VERSION) return;
  throw new HardwonError(
    "store_too_new",
    `The store has format ${version}, and this Hardwon reads formats up to ${FORMAT_VERSION}.`,
    "Upgrade Hardwon. The store was not changed.",
  );
}

/** Brings the database to the current format in one transaction. Many processes may call it at once. */
export function migrate(db: Kysely<unknown>, marker: FormatMarker): Promise<void> {
  return db.transaction().execute(async (transaction) => {
    const version = await marker.read(transaction);
    refuseNewerFormat(version);
    if (version === FORMAT_VERSION) return;
    if (version > 0) await marker.backUp?.(version);
    const schema = new Schema(transaction, marker.dialect);
    for (const migration of MIGRATIONS.slice(version)) await migration(schema);
    await marker.write(transaction, FORMAT_VERSION);
  });
}
