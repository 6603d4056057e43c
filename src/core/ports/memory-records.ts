import type { Memory, MemoryKind, MemoryState } from "../records/memory.ts";
import type { OwnerFilter } from "../records/owner.ts";

export interface StoredMemory extends Memory {
  /** Rises with each write, so it orders a session's memories and marks how far a reader has come. */
  sequence: number;
  state: MemoryState;
}

export type NewMemory = Omit<StoredMemory, "sequence" | "project" | "outdated">;

export interface MemoryFilter extends OwnerFilter {
  kinds?: readonly MemoryKind[] | undefined;
  /** Only memories whose `sequence` is greater. */
  after?: number | undefined;
  /** Only memories whose `sequence` is less. */
  before?: number | undefined;
  newest_first?: boolean | undefined;
  limit?: number | undefined;
}

export interface MemoryRecords {
  /** Returns them as stored, in order. */
  insert(memories: readonly NewMemory[]): Promise<StoredMemory[]>;
  /** Those that exist, in any state, in the order asked for. */
  get(ids: readonly string[]): Promise<StoredMemory[]>;
  /** As `get`, by sequence number. */
  at(sequences: readonly number[]): Promise<StoredMemory[]>;
  /** Visible memories, in the order written unless `newest_first`. */
  list(filter: MemoryFilter): Promise<StoredMemory[]>;
  setState(ids: readonly string[], state: MemoryState): Promise<void>;
  /** Deletes memories with their keywords and vectors, in every process's view. Returns how many there were. */
  erase(ids: readonly string[]): Promise<number>;
}
