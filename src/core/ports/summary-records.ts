import type { MemoryState } from "../records/memory.ts";
import type { Owner, OwnerFilter } from "../records/owner.ts";
import type { RecordedStep, RunOutcome } from "../records/run.ts";
import type { Anchor, Awaited, OpenItem, SummaryContent } from "../records/summary.ts";

/** Session ids come from callers, so two projects or users may use the same one. Each has its own summaries. */
export interface SessionKey extends Pick<Owner, "project_id" | "user_id"> {
  session_id: string;
}

export interface StoredSummary extends SummaryContent {
  memory_id: string;
  version: number;
  /** Recall finds it. Only a session's newest version is indexed. */
  indexed: boolean;
  state: MemoryState;
  recorded_at: string;
}

export interface NewOpenItem extends Awaited {
  id: string;
  anchors: Anchor[];
  /** Memories up to this `sequence` have been searched for evidence. */
  checked_through: number;
}

export interface StoredOpenItem extends OpenItem, NewOpenItem {
  sequence: number;
  observation_date_assumed: boolean;
}

export type Closing = Pick<OpenItem, "closed_at" | "closed_by" | "evidence_id" | "reason">;

export interface OpenItemFilter extends OwnerFilter {
  status?: OpenItem["status"] | undefined;
  ids?: readonly string[] | undefined;
  /** Only items that were closed by a memory which has since been retracted or erased. */
  unfounded?: boolean | undefined;
  /** Only items whose `sequence` is less. */
  before?: number | undefined;
  limit?: number | undefined;
}

export interface SessionFilter extends OwnerFilter {
  /** Only sessions whose `last_sequence` is less. */
  before?: number | undefined;
  limit?: number | undefined;
}

export interface SessionActivity extends SessionKey {
  project: string | null;
  memories: number;
  started_at: string;
  ended_at: string;
  first_sequence: number;
  last_sequence: number;
}

/** A message or step of a recorded run. */
export interface RunEntry {
  memory_id: string;
  outcome: RunOutcome;
  /** It is the message that states the run's task. */
  is_task: boolean;
  step?: RecordedStep;
}

export interface SummaryRecords {
  /** Sessions that have visible episodes, the last written to first. */
  sessions(filter: SessionFilter): Promise<SessionActivity[]>;
  /** For those of these memories that belong to a run. */
  runEntries(memory_ids: readonly string[]): Promise<RunEntry[]>;
  /** Those of these memories that exist and are visible. */
  visible(memory_ids: readonly string[]): Promise<Set<string>>;

  /** The newest version unless one is named, whatever the state of its memory. */
  get(session: SessionKey, version?: number): Promise<StoredSummary | undefined>;
  versions(session: SessionKey): Promise<{ version: number; recorded_at: string }[]>;
  insert(memory_id: string, version: number, content: SummaryContent): Promise<void>;
  /** Takes a replaced summary or a closed item out of recall. It can still be read by its id. */
  unindex(memory_id: string): Promise<void>;

  /** Items whose memory and source are both visible, the last written first. */
  openItems(filter: OpenItemFilter): Promise<StoredOpenItem[]>;
  insertOpenItems(items: readonly NewOpenItem[]): Promise<void>;
  /** A closing of nulls opens the item again. */
  setClosing(id: string, closing: Closing): Promise<void>;
  setChecked(ids: readonly string[], sequence: number): Promise<void>;
}
