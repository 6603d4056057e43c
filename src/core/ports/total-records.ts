import type { OwnerFilter } from "../records/owner.ts";

export interface Captured {
  memories: number;
  sessions: number;
  tool_calls: number;
  last_recorded_at: string | null;
}

export interface TotalRecords {
  /** Of the visible memories. It reads them all, so it is for a person's question and not for a hot path. */
  captured(filter: OwnerFilter): Promise<Captured>;
}
