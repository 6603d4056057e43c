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

export async function readHead(scope: SqlScope): Promise<Head> {
  const [row] = await query<{ epoch: string | null; sequence: unknown; serial: unknown }>(
    scope,
    `select (select value from state where tenant = ? and name = ?) as epoch,
       (select max(sequence) from search_entries) as sequence,
       (select max(serial) from memory_vectors) as serial`,
    [scope.tenant, EPOCH],
  );
  return { epoch: row?.epoch ?? null, sequence: Number(row?.sequence), vectorSerial: Number(row?.serial) };
}

/** Tells every process to drop what it holds in memory. Any change but an addition must call it. */
export function beginEpoch(scope: SqlScope): Promise<void> {
  return new SqlStateRecords(scope).set(EPOCH, randomUUID());
}
