import type { StoredMemory } from "./memory-records.ts";
import type { Analysis } from "./search-records.ts";
import type { Store } from "./store.ts";

export type DumpRow = Record<string, string | number | null | Uint8Array>;

/** Some rows of one table. A table's rows come after those of every table that they refer to. */
export interface DumpBatch {
  table: string;
  rows: DumpRow[];
}

export interface Dump {
  /** The same for two dumps of the same content. */
  digest: string;
  /** Each call reads it again from the start. */
  batches(): AsyncIterable<DumpBatch>;
}

/** A version of a lesson that a merge has left out, with `content` and `sources` as unchecked JSON. */
export interface OfferedLesson {
  id: string;
  key: string;
  project_id: string | null;
  status: string;
  content: string;
  sources: string;
}

export interface LoadOptions {
  /** Merge, even into an empty tenant. */
  foreign: boolean;
  analyse(memory: StoredMemory): Analysis;
  /** Runs last in a merge's transaction, which is all undone if it throws. */
  afterMerge(store: Store, lessons: OfferedLesson[], added: Loaded["added"]): Promise<void>;
}

export interface Loaded {
  /**
   * `restored`: the tenant was empty, and now is the dumped one. `merged`: it has gained the memories and
   * runs that it lacked, and kept its own lessons and history. `repeated`: it had this dump before.
   */
  mode: "restored" | "merged" | "repeated";
  /** The number of new rows in each table that gained any. */
  added: Record<string, number>;
  /** How many records got a longer id, because another tenant of the database has theirs. */
  renamed: number;
}

/** Moves a whole tenant between databases of either kind, a batch at a time. Tokens are never part of it. */
export interface Transfer {
  /** Hands over the tenant as it was at one moment, while others go on writing. */
  dumpTenant(tenant: string, write: (batch: DumpBatch) => Promise<void>): Promise<void>;
  /** Loads all of a dump or none of it. */
  loadTenant(identity: { tenant: string; actor: string }, dump: Dump, options: LoadOptions): Promise<Loaded>;
}
