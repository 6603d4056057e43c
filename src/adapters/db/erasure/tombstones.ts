import { randomUUID } from "node:crypto";
import { digest } from "../../../core/digest.ts";
import type { Tombstone } from "../../../core/ports/erasure-records.ts";
import { lock } from "../lock.ts";
import { SqlStateRecords } from "../records/state.ts";
import { query } from "../search/statements.ts";
import { batches, type SqlScope, stamp } from "../sql-scope.ts";
import { keyed } from "./keyed.ts";

const SALT = "tombstones.salt";

export async function bury(scope: SqlScope, tombstones: readonly Tombstone[]): Promise<void> {
  if (tombstones.length === 0) return;
  await lock(scope, SALT);
  const salt = (await saltOf(scope)) ?? randomUUID();
  await new SqlStateRecords(scope).set(SALT, salt);
  for (const batch of batches(tombstones)) {
    const rows = batch.map(({ name, memory_id = null }) => ({
      ...stamp(scope),
      mark: markOf(salt, name),
      memory_id,
    }));
    await scope.db
      .insertInto("tombstones")
      .values(rows)
      .onConflict((conflict) => conflict.doNothing())
      .execute();
  }
}

/** Every write asks, so a store with no tombstone answers with one look-up and no hashing. */
export async function buried(scope: SqlScope, names: readonly unknown[]): Promise<boolean[]> {
  const salt = names.length === 0 ? undefined : await saltOf(scope);
  if (salt === undefined) return names.map(() => false);
  const marks = names.map((name) => markOf(salt, name));
  const rows = await keyed<{ mark: string }>(scope, "select mark from tombstones", "mark", marks);
  const found = new Set(rows.map(({ mark }) => mark));
  return marks.map((mark) => found.has(mark));
}

async function saltOf(scope: SqlScope): Promise<string | undefined> {
  const statement = "select value from state where tenant = ? and name = ?";
  const [row] = await query<{ value: string }>(scope, statement, [scope.tenant, SALT]);
  return row && JSON.parse(row.value);
}

function markOf(salt: string, name: unknown): string {
  return digest([salt, name]).slice(0, 32);
}
