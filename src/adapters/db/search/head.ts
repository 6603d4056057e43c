import { randomUUID } from "node:crypto";
import { SqlStateRecords } from "../records/state.ts";
import type { SqlScope } from "../sql-scope.ts";
import { query } from "../statements.ts";

const EPOCH = "search.epoch";
/** A reader that is further behind than this starts afresh. */
const CHANGES_KEPT = 250;

/** The memories that have left the index or come back to it during one epoch. */
interface Changes {
  epoch: string | null;
  changeCount: number;
  /** The sequence numbers of the latest ones, oldest first. */
  changed: number[];
}

const NO_CHANGES: Changes = { epoch: null, changeCount: 0, changed: [] };

/** How far the database has come. While the epoch stays the same, all but its changes are additions. */
export interface Head extends Changes {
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
  const { epoch, changeCount, changed }: Changes = row?.epoch ? JSON.parse(row.epoch) : NO_CHANGES;
  return { epoch, changeCount, changed, sequence: Number(row?.sequence), vectorSerial: Number(row?.serial) };
}

/** Tells every process to drop what it holds in memory. */
export function beginEpoch(scope: SqlScope): Promise<void> {
  return new SqlStateRecords(scope).set(EPOCH, { ...NO_CHANGES, epoch: randomUUID() });
}

/** Tells every process that these memories may have left the index or come back. Call it in their transaction. */
export async function noteChanges(scope: SqlScope, sequences: readonly number[]): Promise<void> {
  if (sequences.length === 0) return;
  const { epoch, changeCount, changed } = await readHead(scope);
  await new SqlStateRecords(scope).set(EPOCH, {
    epoch,
    changeCount: changeCount + sequences.length,
    changed: changed.concat(sequences).slice(-CHANGES_KEPT),
  } satisfies Changes);
}
