import type { Precedent, PrecedentCue, PrecedentUse, StoredPrecedent } from "../records/precedent.ts";

/** A field that is left out matches everything. */
export interface PrecedentFilter {
  id?: string | undefined;
  project_id?: string | null | undefined;
  user_id?: string | undefined;
  run_id?: string | undefined;
  key?: string | undefined;
  ending?: Precedent["ending"] | undefined;
}

/** Reads give the newest first, and leave out a precedent that quotes a step which is no longer visible. */
export interface PrecedentRecords {
  /** Makes these the run's precedents. One that it had before stays withdrawn, and keeps its uses. */
  replace(run_id: string, precedents: readonly (Precedent & { memory_ids: string[] })[]): Promise<void>;
  /** For each cue, the newest fixes under its key and the newest of any ending in its very words. It reads a bounded number of rows. */
  find(project_id: string | null, cues: readonly PrecedentCue[]): Promise<StoredPrecedent[]>;
  list(filter: PrecedentFilter, limit: number): Promise<StoredPrecedent[]>;
  /** Returns how many it changed. */
  setWithdrawn(filter: PrecedentFilter, withdrawn: boolean): Promise<number>;

  /** A session's first use of a precedent stands. A use of one that is gone is dropped. */
  addUses(uses: readonly PrecedentUse[]): Promise<void>;
  /** With each precedent's key. */
  usesIn(session_id: string): Promise<(PrecedentUse & { key: string })[]>;
  setOutcome(use: Pick<PrecedentUse, "precedent_id" | "session_id" | "outcome">): Promise<void>;
  /** How many uses in a project had each outcome, in each arm. */
  tally(project_id?: string | null): Promise<(Pick<PrecedentUse, "arm" | "outcome"> & { uses: number })[]>;
}
