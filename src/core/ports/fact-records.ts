import type { Claim, Extractor, Fact, FactLink, Holds } from "../records/fact.ts";
import type { Owner, OwnerFilter } from "../records/owner.ts";

export interface NewFact extends Claim, Owner {
  memory_id: string;
  source_id: string;
}

/** Facts are compared only within one project and one user. */
export type Shelf = Pick<Owner, "project_id" | "user_id">;

export interface Moment {
  /** Only what was observed by then. */
  as_of?: string | undefined;
  /** Only what was recorded by then. */
  known_at?: string | undefined;
}

export interface FoundFact extends Fact {
  /** Its shelf holds another answer on its topic. */
  contested: boolean;
  /** The key of the lesson that it was consolidated into. */
  group_key: string | null;
}

/** Every read but `drawnFrom` leaves out a fact unless both it and its source are visible. */
export interface FactRecords {
  insert(facts: readonly NewFact[]): Promise<void>;
  /** What was recorded from these sources, in any state. */
  drawnFrom(sourceIds: readonly string[]): Promise<(Claim & { source_id: string })[]>;
  /** The facts that these memories are or state. */
  of(memoryIds: readonly string[]): Promise<FoundFact[]>;
  /** With `limit`, the most recently observed. */
  onTopics(shelf: Shelf, topics: readonly string[], within?: Moment & { limit?: number }): Promise<Fact[]>;
  list(filter: OwnerFilter): Promise<Fact[]>;
  /** The facts, an assistant's replies aside, on topics that come up in so many of a project's sessions. */
  recurring(project_id: string | null, sessions: number): Promise<FoundFact[]>;
  setGroup(memoryIds: readonly string[], group_key: string): Promise<void>;
  setHolds(memoryIds: readonly string[], holds: Holds): Promise<void>;
  /** Replaces any earlier link between the same two facts. */
  link(links: readonly FactLink[]): Promise<void>;
  /** The links that have one of these facts at either end. */
  linksOf(memoryIds: readonly string[]): Promise<FactLink[]>;
}

/** What a write with an idempotency key left behind. Both digests are one-way. */
export interface KeyedWrite {
  key_digest: string;
  content_digest: string;
  memory_ids: string[];
}

export type ExtractionStatus = "pending" | "failed" | "done";

/** A model's pass over the memories of one write. */
export interface Extraction {
  /** The id of the write's first memory. */
  id: string;
  memory_ids: string[];
  status: ExtractionStatus;
  /** How many times a model was asked. */
  attempts: number;
  /** Why it failed, or what it waits for. */
  reason: string | null;
  /** The version of the extractor that last ran. */
  extractor: string | null;
  /** Until then some process is working on it. */
  claimed_until: string | null;
}

export type ExtractionChange = Partial<Omit<Extraction, "id" | "memory_ids">>;

export interface Spend {
  tokens: number;
  calls: number;
}

/** Every row that belongs to a memory is deleted with it. */
export interface ExtractionRecords {
  keyedWrite(keyDigest: string): Promise<KeyedWrite | undefined>;
  addKeyedWrite(write: KeyedWrite): Promise<void>;

  add(extraction: Extraction): Promise<void>;
  get(id: string): Promise<Extraction | undefined>;
  update(id: string, change: ExtractionChange): Promise<void>;
  /** The ids of those that are pending or failed and still have a visible memory, oldest first. */
  unfinished(filter: OwnerFilter, page: { after?: string | undefined; limit: number }): Promise<string[]>;
  /** How many there are of each status and reason, among those that still have a visible memory. */
  tally(
    filter: OwnerFilter & { extractor?: string },
  ): Promise<(Pick<Extraction, "status" | "reason"> & { count: number })[]>;
  /** Makes all that this extractor ran on pending again, and returns how many. */
  requeue(extractor: string, reason: string): Promise<number>;

  tagFacts(extractor: string, memoryIds: readonly string[]): Promise<void>;
  /**
   * Drops the claims of this extractor's facts, so that another extractor may draw them from their sources again,
   * and returns the facts' ids. Those already retracted keep theirs, and so never come back.
   */
  dropClaims(extractor: string): Promise<string[]>;
  countFacts(extractor: string): Promise<{ visible: number; quarantined: number; retracted: number }>;
  /** How many visible facts and summaries each learner's version has in each project. Extractors are left out. */
  learnersFacts(): Promise<{ version: string; project_id: string | null; count: number }[]>;

  /** Oldest first. */
  extractors(): Promise<Extractor[]>;
  saveExtractor(extractor: Extractor): Promise<void>;

  /** `day` is a date in UTC, such as 2025-04-03. */
  spend(day: string): Promise<Spend>;
  /** Amounts may be negative, to give back part of a reservation. */
  addSpend(day: string, spend: Spend): Promise<void>;
}
