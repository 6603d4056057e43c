import { randomUUID } from "node:crypto";
import { SqlStateRecords } from "../records/state.ts";
import type { SqlScope } from "../sql-scope.ts";
import { query } from "./statements.ts";

const EPOCH = "search.epoch";

/** How far the database has come. While the epoch stays the same, it has only been added to. */
export interface Head {
  epoch: string | null;
  sequence: number;
  vectorSerial: number;
}

const READ_HEAD = {
  sqlite: `select (select value from state where tenant = ? and name = ?) as epoch,
    (select max(sequence) from search_entries) as sequence,
    (select max(serial) from memory_vectors) as serial`,
  // Only within a tenant are numbers committed in order. With `=`, the planner could walk back through
  // every other tenant's newer rows in place of using the tenant's index.
  postgres: `select (select value from state where tenant = $1 and name = $2) as epoch,
    (select sequence from search_entries where tenant between $1 and $1 order by tenant desc, sequence desc limit 1) as sequence,
    (select serial from memory_vectors where tenant between $1 and $1 order by tenant desc, serial desc limit 1) as serial`,
};

export async function readHead(scope: SqlScope): Promise<Head> {
  const [row] = await query<{ epoch: string | null; sequence: unknown; serial: unknown }>(
    scope,
    READ_HEAD[scope.dialect],
    [scope.tenant, EPOCH],
  );
  return { epoch: row?.epoch ?? null, sequence: Number(row?.sequence), vectorSerial: Number(row?.serial) };
}

/** Tells every process to drop what it holds in memory. Any change but an addition must call it. */
export function beginEpoch(scope: SqlScope): Promise<void> {
  return new SqlStateRecords(scope).set(EPOCH, randomUUID());
}
