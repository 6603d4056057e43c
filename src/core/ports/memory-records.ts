import type { Warning } from "../errors.ts";
import type { Memory, MemoryKind, MemoryState } from "../records/memory.ts";
import type { OwnerFilter } from "../records/owner.ts";
import type { Step } from "../records/run.ts";

export interface StoredMemory extends Memory {
  /** Rises with each write, so it orders a session's memories and marks how far a reader has come. */
  sequence: number;
  state: MemoryState;
}

export type NewMemory = Omit<StoredMemory, "sequence" | "project" | "outdated" | "outdated_parts">;

export interface MemoryFilter extends OwnerFilter {
  kinds?: readonly MemoryKind[] | undefined;
  origin?: Memory["origin"] | undefined;
  except_origin?: Memory["origin"] | undefined;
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
  /** The sequence numbers of the visible memories whose metadata has all of these values, the last written first. */
  withMetadata(filter: MemoryFilter, values: Memory["metadata"]): Promise<number[]>;
  /** The latest `filter.limit` visible memories that hold these runs of ASCII letters in this order, in any case. */
  withLetters(filter: MemoryFilter, runs: readonly string[]): Promise<{ sequence: number; text: string }[]>;
  setState(ids: readonly string[], state: MemoryState): Promise<void>;
  /** Deletes memories with their keywords and vectors, in every process's view. Returns how many there were. */
  erase(ids: readonly string[]): Promise<number>;
}

/** A step's memory, split where its output starts. */
export interface PrunableOutput {
  sequence: number;
  /** Its memory's text without the output. */
  call: string;
  step: Step;
}

export interface PruneRecords {
  /** The steps from before a time that no lesson, dataset, precedent, fact, summary or open item cites, in order. */
  uncited(
    filter: OwnerFilter,
    before: string,
    page: { after: number; limit: number },
  ): Promise<PrunableOutput[]>;
  /** Leaves each memory only its call, marks it `pruned`, and takes it out of the indexes. */
  dropOutputs(outputs: readonly PrunableOutput[]): Promise<void>;
}

/** A span of time in milliseconds since 1970, with both ends in it. */
export interface Period {
  start: number;
  end: number;
}

/** What is worked out about a memory when it is written, so that ranking never has to read its text. */
export interface Analysis {
  /** Without repeats. */
  terms: string[];
  /** Who is speaking, also where only the text says so ("Ada: …"). */
  speaker: string | null;
  /** Bits that ranking gives a meaning to. */
  traits: number;
  /** From the first to the last of the dates that the text mentions. */
  mentioned: Period | null;
}

export interface Analysed {
  memory: StoredMemory;
  analysis: Analysis;
}

/** A visible memory, as ranking sees it. */
export interface Entry extends Omit<Analysis, "terms"> {
  /** Its index in the collection's `entries`. */
  slot: number;
  sequence: number;
  kind: MemoryKind;
  /** The number of its terms. */
  length: number;
  observed: number;
  recorded: number;
  /** The slot of the first turn of its conversation, or of its part of a long one. Outside any, its own slot. */
  thread: number;
  /** The turns on either side in that conversation. */
  previous: Entry | undefined;
  next: Entry | undefined;
}

export interface Similarities {
  /** Cosines with the query, highest first. */
  nearest: { entry: Entry; similarity: number }[];
  /** The mean cosine of the query with the collection, or undefined if that is too small to tell. */
  background: number | undefined;
  /** How many memories have no vector of this model. */
  lacking: number;
  /** Says that they were found in a slower way than they could be. */
  warning?: Warning;
}

export interface VectorQuery {
  model: string;
  vector: ArrayLike<number>;
  limit: number;
  admits(entry: Entry): boolean;
}

/** One owner's visible memories. Its counts and its costs owe nothing to other owners. */
export interface Collection {
  /** In the order written. Later writes may add to the end. */
  readonly entries: readonly Entry[];
  /** The slots of those that are no longer to be found. `holding` leaves them out, and `admits` must. */
  readonly withdrawn: ReadonlySet<number>;
  /** How many distinct values of `thread` the others have. */
  readonly threads: number;
  /** The number of turns of each speaker. */
  readonly speakers: ReadonlyMap<string, number>;
  /** For each term, the slots of the entries that have it, in rising order. The lists must not be changed. */
  holding(terms: readonly string[]): Promise<number[][]>;
  similarTo(query: VectorQuery): Promise<Similarities>;
}

/** The keyword and vector indexes. They fetch and count; ranking is the same pure code on every database. */
export interface SearchRecords {
  /** Makes memories findable that aren't: new ones, or ones that were taken out. Call it in a transaction. */
  add(entries: readonly Analysed[]): Promise<void>;
  /** The same and cheaper, for memories that this transaction wrote: readers come upon those by themselves. */
  addNew(entries: readonly Analysed[]): Promise<void>;
  /** Up to date with every process's commits. */
  collection(filter: OwnerFilter): Promise<Collection>;

  /** A vector replaces the one that the model gave before. A memory that has been erased meanwhile gets none. */
  addVectors(
    model: string,
    vectors: readonly { sequence: number; vector: ArrayLike<number> }[],
  ): Promise<void>;
  /** The sequence numbers of visible memories with no vector of this model and length, in order. */
  lackingVectors(model: string, dimensions: number | undefined, filter: OwnerFilter): Promise<number[]>;
  /** Deletes the vectors of every other model, and returns how many there were. */
  dropOtherVectors(model: string): Promise<number>;
}
