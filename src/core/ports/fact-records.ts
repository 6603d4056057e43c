import type { Claim, Fact, FactLink } from "../records/fact.ts";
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
  /** Replaces any earlier link between the same two facts. */
  link(links: readonly FactLink[]): Promise<void>;
  /** The links that have one of these facts at either end. */
  linksOf(memoryIds: readonly string[]): Promise<FactLink[]>;
}
