import type { Warning } from "../errors.ts";
import type { Owner, OwnerFilter } from "../records/owner.ts";
import type { EventMark } from "./run-records.ts";

/** A record that has an owner of its own. All else is reached from these. */
export interface Holding extends Owner {
  type: "memory" | "run" | "problem" | "exposure";
  id: string;
}

/** What one erasure deletes, as keys. Each table's rule says which of them reach its rows. */
export interface Extent {
  memories: string[];
  runs: string[];
  /** Receipts. */
  problems: string[];
  exposures: string[];
  lessons: string[];
  /** Hashes. */
  datasets: string[];
  /** Sessions that nobody else has a record in. */
  sessions: string[];
}

/** What a reading of a transcript knows a run by. */
export interface RunName {
  source: string;
  session_id: string;
  thread: string;
  last_key: string | null;
}

export interface Tombstone {
  /** What is not to be stored again. Only a salted digest of it is kept. */
  name: unknown;
  /** The retracted memory that it stands for, and is erased with. */
  memory_id?: string | undefined;
}

/** `rewritten` leaves no erased byte. The others say what stood in the way. */
export type Purge = "rewritten" | "in_use" | "no_room" | "too_large" | "server";

export interface ErasureRecords {
  /** In any state. `filter` must name an owner. */
  holdings(filter: OwnerFilter): Promise<Holding[]>;
  /** The events of runs that these memories are the text of. */
  eventsOf(memory_ids: readonly string[]): Promise<(EventMark & { session_id: string })[]>;
  runNames(run_ids: readonly string[]): Promise<RunName[]>;
  /** Those of `ids` that are hashes of stored datasets, and those that are ids of lessons. */
  sortOut(ids: readonly string[]): Promise<Pick<Extent, "datasets" | "lessons">>;

  /** Call it in a transaction. */
  erase(extent: Extent): Promise<void>;
  /** Deletes each of these projects that holds nothing, with its names. Returns the ids of the others. */
  dropEmptyProjects(ids: readonly string[]): Promise<string[]>;
  /** Erases the payloads of these audit events. The chain stays intact. */
  blankAudit(sequences: readonly number[]): Promise<void>;
  /** Clears deleted bytes out of the store's files. Call it after the commit. `force` ignores the store's size. */
  purge(options: { force: boolean }): Promise<Purge>;

  bury(tombstones: readonly Tombstone[]): Promise<void>;
  /** For each name, whether it has a tombstone. */
  buried(names: readonly unknown[]): Promise<boolean[]>;
}

/** What to erase, as a caller names it. */
export type Named = Partial<
  Record<"id" | "project" | "user_id" | "agent_id" | "session_id", string | undefined>
>;

/** The files that Hardwon keeps beside a store: writes that wait for it, and what a restore replaced. */
export interface Copies {
  /** Runs `erase` while no queued write can arrive, and then deletes the queued writes of the same owner. */
  forgetQueued<T>(input: Named, erase: () => Promise<T>): Promise<[T, Warning[]]>;
  /** Erases the same in each copy of the store. A warning names any that it could not clear. */
  forget(input: Named): Promise<Warning[]>;
}

export interface Derivation {
  derived_id: string;
  source_id: string;
}

/** What each summary, fact, lesson and case came from. Retraction and erasure walk it. */
export interface DerivationRecords {
  /** Those already recorded are left as they are. */
  add(derivations: readonly Derivation[]): Promise<void>;
  sourcesOf(derivedIds: readonly string[]): Promise<Derivation[]>;
  derivedFrom(sourceIds: readonly string[]): Promise<Derivation[]>;
}
