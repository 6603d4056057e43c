import type { OwnerFilter } from "../records/owner.ts";
import type { HeldTrace } from "../records/span.ts";

export interface TraceRecords {
  get(ids: readonly string[]): Promise<HeldTrace[]>;
  /** Adds it, or replaces the one of its id. */
  save(trace: HeldTrace): Promise<void>;
  /** Up to `limit` traces at this stage whose last span came before `before`. */
  quiet(stage: HeldTrace["stage"], before: string, limit: number): Promise<HeldTrace[]>;
  drop(filter: OwnerFilter & { before?: string }): Promise<void>;
}
