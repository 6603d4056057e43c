import type { Case, Failure, Success, Verdict } from "../records/case.ts";
import type { History, NewExcerpt } from "../records/excerpt.ts";
import type { CodeChange, CodeChangeDetails, MemoryState } from "../records/memory.ts";
import type { Owner, OwnerFilter } from "../records/owner.ts";
import type { RecordedRun, RecordedStep, RunOutcome, Step } from "../records/run.ts";
import type { SessionNote } from "../records/session-note.ts";
import type { Anchor, Awaited, OpenItem, SummaryContent } from "../records/summary.ts";
import type { StoredMemory } from "./memory-records.ts";

/** Where a run took place, on the machine that it ran on. */
export interface RunFolders {
  top_folder?: string | null | undefined;
  /** The subfolder or worktree that it began in, when that isn't the project's top. */
  start_folder?: string | null | undefined;
}

export interface NewRun extends Omit<RecordedRun, "project">, RunFolders {
  /** Empty for a session's main line of work. */
  thread: string;
  label: string | null;
}

export interface RunChanges extends Partial<Omit<NewRun, "id" | "session_id" | "thread">> {
  /** The key of its newest event. */
  last_key?: string;
  /** The message that `task` repeats. The task is withheld once that is retracted. */
  task_memory_id?: string;
}

/** Where an event stands in its run. Its text is in the memory `memory_id`. */
export interface EventMark {
  run_id: string;
  key: string;
  fingerprint: string | null;
  memory_id: string;
  pending: boolean;
}

export interface NewEvent extends EventMark {
  position: number;
  /** For a step. Its output is its memory's text from the offset `output_from`. */
  step?: Omit<Step, "output"> & { output_from: number };
}

/** A transcript file as it was when all of it was last imported. */
export interface ImportedFile {
  /** A digest of its path. */
  file_key: string;
  stamp: string;
  run_ids: string[];
  /** How many runs that is, when subagents count with their parent. */
  run_count: number;
}

export interface RunRecords {
  /** Those that exist, in the order asked for. */
  get(ids: readonly string[]): Promise<RecordedRun[]>;
  /** Runs whose revision is greater, in order of revision. */
  changedSince(
    revision: number,
    filter?: OwnerFilter & { limit?: number | undefined },
  ): Promise<RecordedRun[]>;
  /** The one that changed last. */
  newest(filter: OwnerFilter): Promise<RecordedRun | undefined>;
  /** Oldest first. A session has one run for each subagent and each trajectory recorded in it. */
  bySession(session_id: string): Promise<RecordedRun[]>;
  byThread(session_id: string, thread: string): Promise<RecordedRun | undefined>;
  /** The ids of the runs that have one of `names` as their session id or label. */
  named(names: readonly string[]): Promise<{ id: string; name: string }[]>;
  /** Runs that end at one of `keys`, or hold the last of them. */
  overlapping(keys: readonly string[]): Promise<RecordedRun[]>;
  /** In order, without those whose memory is not visible. `after` is a position. */
  steps(run_id: string, filter?: { after?: number | undefined }): Promise<RecordedStep[]>;
  /** The memories of a run's messages and steps in order, in any state. */
  memoryIds(run_id: string): Promise<string[]>;

  insert(run: NewRun): Promise<void>;
  update(id: string, changes: RunChanges): Promise<void>;
  /** The events of these runs that have one of `keys`. */
  marks(run_ids: readonly string[], keys: readonly string[]): Promise<EventMark[]>;
  marksByFingerprint(fingerprints: readonly string[]): Promise<EventMark[]>;
  /** 0 for a run with no events. */
  lastPosition(run_id: string): Promise<number>;
  addEvents(events: readonly NewEvent[]): Promise<void>;
  /** Gives a run's events new positions in the order of their times, unless they are in it. */
  putInTimeOrder(run_id: string): Promise<void>;
  /** Takes events out of their runs. Their memories stay. */
  removeEvents(memory_ids: readonly string[]): Promise<void>;

  importedFile(file_key: string): Promise<ImportedFile | undefined>;
  noteImportedFile(file: ImportedFile): Promise<void>;
}

/** Left out, `project_id` means every project. `null` means the runs that have none. */
export interface CaseScope {
  project_id?: string | null | undefined;
}

/** Reads leave out cases whose step is no longer visible, and give the rest oldest first. */
export interface CaseRecords {
  /** Makes these the cases of the run, in place of the cases and verdicts that it had. */
  replace(run_id: string, cases: readonly Case[], verdicts?: readonly Verdict[]): Promise<void>;
  failures(scope: CaseScope, topics: readonly string[]): Promise<Failure[]>;
  /** The failures read from these steps. */
  failuresAt(memory_ids: readonly string[]): Promise<Failure[]>;
  /** The newest so many failures. */
  recentFailures(scope: CaseScope, limit: number): Promise<Failure[]>;
  successes(scope: CaseScope, programs: readonly string[]): Promise<Success[]>;
  /** The topics in which one of `programs` has failed. */
  topicsOf(scope: CaseScope, programs: readonly string[]): Promise<string[]>;
  /** The newest so many verdicts, on one subject or on any. */
  verdicts(scope: CaseScope & { subject?: string }, limit: number): Promise<Verdict[]>;
  /** The verdicts on the runs whose tasks these memories hold. */
  verdictsAt(memory_ids: readonly string[]): Promise<Verdict[]>;
  /** The ids of the recorded code changes that undo another. */
  reverts(scope: CaseScope): Promise<string[]>;
}

/** Reads return only changes whose memory is visible, newest first. */
export interface ChangeRecords {
  /** `handles` are the words under which the change can be found again. */
  insert(memoryId: string, details: CodeChangeDetails, handles: readonly string[]): Promise<void>;
  find(handles: readonly string[], filter: OwnerFilter): Promise<CodeChange[]>;
}

/** Session ids come from callers, so two projects or users may use the same one. Each has its own summaries. */
export interface SessionKey extends Pick<Owner, "project_id" | "user_id"> {
  session_id: string;
}

export interface SessionNoteRecords {
  add(owner: Owner & SessionKey, notes: readonly SessionNote[]): Promise<void>;
  /** Oldest first. Those of no user are every user's. */
  list(session: SessionKey, type: SessionNote["type"]): Promise<SessionNote[]>;
  /** `before` is a time. */
  drop(filter: OwnerFilter & { before?: string }): Promise<void>;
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
  /** A person put it off in so many words, and no work since has come near it. Only such an item is briefed. */
  certain: boolean;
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
  /** Only certain items, without those whose words a maintainer turned down as a rule. */
  certain?: true | undefined;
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
export interface RunEntry extends RunFolders {
  memory_id: string;
  outcome: RunOutcome;
  /** It is the message that states the run's task. */
  is_task: boolean;
  /** Its run is beside the main line of its session. */
  by_subagent: boolean;
  step?: RecordedStep;
}

export interface SummaryRecords {
  /** Sessions that have visible episodes, the last written to first. */
  sessions(filter: SessionFilter): Promise<SessionActivity[]>;
  /** For those of these memories that belong to a run. */
  runEntries(episodes: readonly StoredMemory[]): Promise<RunEntry[]>;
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
  setInDoubt(ids: readonly string[]): Promise<void>;
  setChecked(ids: readonly string[], sequence: number): Promise<void>;
}

export interface ExcerptRecords {
  /** No two of them may have the same slot. */
  put(excerpts: readonly NewExcerpt[]): Promise<void>;
  historyOf(asker: Pick<Owner, "project_id" | "user_id">): History;
}
