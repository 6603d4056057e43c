import type {
  ErasureRecords,
  Extent,
  Holding,
  Purge,
  RunName,
  Tombstone,
} from "../../../core/ports/erasure-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { blankAuditOf, eraseExtent } from "../erasure/erase-extent.ts";
import { dropEmptyProjects, holdings } from "../erasure/holdings.ts";
import { keyed } from "../erasure/keyed.ts";
import { purge } from "../erasure/purge.ts";
import { buried, bury } from "../erasure/tombstones.ts";
import type { Stamped } from "../sql-scope.ts";
import { type EventColumns, toMark } from "./run-rows.ts";
import { SqlRecords } from "./sql-records.ts";

export interface ErasureTables {
  tombstones: Stamped & { mark: string; memory_id: string | null };
}

const SELECT_EVENTS = `select run_id, event_key, fingerprint, memory_id, pending,
  (select session_id from runs where runs.id = run_events.run_id) as session_id from run_events`;

export class SqlErasureRecords extends SqlRecords implements ErasureRecords {
  holdings(filter: OwnerFilter): Promise<Holding[]> {
    return holdings(this.scope, filter);
  }

  async eventsOf(memory_ids: readonly string[]): ReturnType<ErasureRecords["eventsOf"]> {
    type Row = EventColumns & { session_id: string };
    const rows = await keyed<Row>(this.scope, SELECT_EVENTS, "memory_id", memory_ids);
    return rows.map((row) => ({ ...toMark(row), session_id: row.session_id }));
  }

  runNames(run_ids: readonly string[]): Promise<RunName[]> {
    return keyed(this.scope, "select source, session_id, thread, last_key from runs", "id", run_ids);
  }

  async sortOut(ids: readonly string[]): Promise<Pick<Extent, "datasets" | "lessons">> {
    const present = async (table: string, column: string): Promise<string[]> => {
      const statement = `select distinct ${column} as found from ${table}`;
      return (await keyed<{ found: string }>(this.scope, statement, column, ids)).map(({ found }) => found);
    };
    return { datasets: await present("datasets", "hash"), lessons: await present("lessons", "id") };
  }

  erase(extent: Extent): Promise<void> {
    return eraseExtent(this.scope, extent);
  }

  dropEmptyProjects(ids: readonly string[]): Promise<string[]> {
    return dropEmptyProjects(this.scope, ids);
  }

  blankAudit(sequences: readonly number[]): Promise<void> {
    return blankAuditOf(this.scope, "sequence", sequences);
  }

  purge({ force }: { force: boolean }): Promise<Purge> {
    return purge(this.scope, force);
  }

  bury(tombstones: readonly Tombstone[]): Promise<void> {
    return bury(this.scope, tombstones);
  }

  buried(names: readonly unknown[]): Promise<boolean[]> {
    return buried(this.scope, names);
  }
}
