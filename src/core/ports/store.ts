import type { Role } from "../actor.ts";
import type { AuditEvent } from "../records/audit-event.ts";
import type { OwnerFilter, Viewer } from "../records/owner.ts";
import type { KnownFacts, Project } from "../records/project.ts";
import type { DerivationRecords, ErasureRecords } from "./erasure-records.ts";
import type { ExtractionRecords, FactRecords } from "./fact-records.ts";
import type { DatasetRecords, DeliveryRecords, ExposureRecords, LessonRecords } from "./lesson-records.ts";
import type { Analysis, MemoryRecords, PruneRecords, SearchRecords, StoredMemory } from "./memory-records.ts";
import type { PrecedentRecords } from "./precedent-records.ts";
import type {
  CaseRecords,
  ChangeRecords,
  ExcerptRecords,
  RunRecords,
  SessionNoteRecords,
  SummaryRecords,
} from "./run-records.ts";
import type { TraceRecords } from "./trace-records.ts";

/** One tenant's records. Every write is stamped with the actor that the store was opened for. */
export interface Store {
  readonly audit: AuditRecords;
  readonly derivations: DerivationRecords;
  readonly state: StateRecords;
  readonly projects: ProjectRecords;
  readonly memories: MemoryRecords;
  readonly search: SearchRecords;
  readonly runs: RunRecords;
  readonly facts: FactRecords;
  readonly extractions: ExtractionRecords;
  readonly cases: CaseRecords;
  readonly precedents: PrecedentRecords;
  readonly lessons: LessonRecords;
  readonly exposures: ExposureRecords;
  readonly datasets: DatasetRecords;
  readonly changes: ChangeRecords;
  readonly summaries: SummaryRecords;
  readonly excerpts: ExcerptRecords;
  readonly erasures: ErasureRecords;
  readonly totals: TotalRecords;
  readonly tokens: TokenRecords;
  readonly deliveries: DeliveryRecords;
  readonly prunable: PruneRecords;
  readonly traces: TraceRecords;
  readonly sessionNotes: SessionNoteRecords;

  /** The same store, whose reads leave out the memories, runs, cases, lessons and requests of other users. */
  seenBy(viewer: Viewer): Store;
  /** Lessons, deliveries and outcomes that are written through it are this user's. */
  readonly viewer: Viewer;

  /**
   * Runs `work` atomically, or as part of the transaction that this store is already in.
   * `work` must use the store that it is given: the outer one waits until the transaction ends.
   */
  transaction<T>(work: (store: Store) => Promise<T>): Promise<T>;

  /** Runs `work`, returns its result, and throws away all that it wrote. */
  rehearse<T>(work: (store: Store) => Promise<T>): Promise<T>;

  /** Holds a lock of this name until the current transaction ends, against every other process. */
  lock(name: string): Promise<void>;
}

/** The records that lessons are drawn from, without any means to write. */
export interface StoreReader {
  readonly projects: Pick<ProjectRecords, "get" | "facts">;
  readonly memories: Pick<MemoryRecords, "get" | "list">;
  readonly runs: Pick<RunRecords, "get" | "bySession" | "steps" | "memoryIds">;
  readonly cases: Omit<CaseRecords, "replace">;
  readonly precedents: Pick<PrecedentRecords, "find" | "list">;
  readonly facts: Pick<FactRecords, "recurring" | "linksOf">;
  readonly changes: Pick<ChangeRecords, "find">;
  readonly lessons: Omit<LessonRecords, "insert" | "update">;
  readonly exposures: Pick<ExposureRecords, "list">;
  readonly datasets: Pick<DatasetRecords, "get">;
}

/** An open database, which may hold many tenants. */
export interface Database extends Transfer {
  store(identity: { tenant: string; actor: string }): Store;
  readonly tenancy: Tenancy;
  close(): Promise<void>;
}

/** Small named JSON values of the tenant: its policy, and how far background work has come. */
export interface StateRecords {
  get<T>(name: string): Promise<T | undefined>;
  set(name: string, value: unknown): Promise<void>;
}

export interface Captured {
  memories: number;
  sessions: number;
  tool_calls: number;
  last_recorded_at: string | null;
}

export interface TotalRecords {
  /** The size of the store's file. `null` for a database server, whose tenants share its tables. */
  bytes(): Promise<number | null>;
  /** Of the visible memories. It reads them all, so it is for a person's question and not for a hot path. */
  captured(filter: OwnerFilter): Promise<Captured>;
}

export interface NewAuditEvent {
  at: string;
  action: string;
  /** An opaque id. It is part of the chain and can never be erased, so it must not be a user's text. */
  subject_id: string;
  payload: Record<string, unknown>;
}

/** The tenant's hash-chained log. The chain holds a salted digest of each payload, which can be erased alone. */
export interface AuditRecords {
  append(event: NewAuditEvent): Promise<void>;
  /** Oldest first. With `limit`, the newest so many that come before the sequence number `before`. */
  list(filter: {
    subject_id?: string | undefined;
    before?: number | undefined;
    limit?: number | undefined;
  }): Promise<AuditEvent[]>;
  /** The next events after this sequence number, oldest first. */
  after(sequence: number, limit: number): Promise<AuditEvent[]>;
  /** The sequence number of the first event that was changed or removed, or null if the chain is intact. */
  firstBreak(): Promise<number | null>;
}

export interface ProjectRecords {
  get(id: string): Promise<Project | undefined>;
  /** In order of name. */
  list(): Promise<Project[]>;
  /** The projects that have any of `aliases`. Of those that share one, the last to claim it comes first. */
  byAliases(aliases: string[]): Promise<Project[]>;
  /** The projects with a remote, name or path that ends in `/segment`, which is in lower case. */
  byLastSegment(segment: string): Promise<Project[]>;
  create(project: Project): Promise<void>;
  rename(id: string, name: string): Promise<void>;
  /** Gives the project these aliases, ahead of any other project that has them. */
  claim(id: string, aliases: string[]): Promise<void>;
  /** Gives all rows of one project to another, and deletes it. Call it in a transaction. Counts the rows, by table. */
  move(from: string, into: string): Promise<Record<string, number>>;
  facts(id: string): Promise<KnownFacts>;
  setFacts(id: string, facts: KnownFacts): Promise<void>;
}

/** The few things that a server asks across tenants. */
export interface Tenancy {
  findToken(secretDigest: string): Promise<Token | undefined>;
  /** Puts a recurring piece of background work on the tenant's list, unless it is there already. */
  addChore(tenant: string, name: string, dueAt: string): Promise<void>;
  /**
   * Takes a tenant whose chore `name` is due and puts it off until `until`. No two instances get the same one,
   * and if the taker dies it simply falls due again.
   */
  claimChore(name: string, now: string, until: string): Promise<string | undefined>;
  scheduleChore(tenant: string, name: string, dueAt: string): Promise<void>;
}

/** A credential for the server. Its secret is never stored, only the secret's digest. */
export interface Token {
  id: string;
  tenant: string;
  /** Who holds it. Writes and audit events are recorded under this name. */
  name: string;
  role: Role;
  /** The projects that it is limited to, or null for the whole tenant. */
  projects: string[] | null;
  /** The user that it is bound to, or null if each call may name one. */
  user_id: string | null;
  created_at: string;
  expires_at: string | null;
  revoked_at: string | null;
}

export interface TokenRecords {
  insert(token: Omit<Token, "tenant">, secretDigest: string): Promise<void>;
  list(): Promise<Token[]>;
  /** False when the tenant has no such token. */
  revoke(id: string, at: string): Promise<boolean>;
}

export type DumpRow = Record<string, string | number | null | Uint8Array>;

/** Some rows of one table. A table's rows come after those of every table that they refer to. */
export interface DumpBatch {
  table: string;
  rows: DumpRow[];
}

export interface Dump {
  /** The same for two dumps of the same content. */
  digest: string;
  /** Each call reads it again from the start. */
  batches(): AsyncIterable<DumpBatch>;
}

/** A version of a lesson that a merge has left out, with `content` and `sources` as unchecked JSON. */
export interface OfferedLesson {
  id: string;
  key: string;
  project_id: string | null;
  status: string;
  content: string;
  sources: string;
}

export interface LoadOptions {
  /** Merge, even into an empty tenant. */
  foreign: boolean;
  analyse(memory: StoredMemory): Analysis;
  /** Runs last in a restore's transaction, so that nothing reads the tenant before it. */
  afterRestore(store: Store): Promise<void>;
  /** Runs last in a merge's transaction, which is all undone if it throws. */
  afterMerge(store: Store, lessons: OfferedLesson[], added: Loaded["added"]): Promise<void>;
}

export interface Loaded {
  /**
   * `restored`: the tenant was empty, and now is the dumped one. `merged`: it has gained the memories and
   * runs that it lacked, and kept its own lessons and history. `repeated`: it had this dump before.
   */
  mode: "restored" | "merged" | "repeated";
  /** The number of new rows in each table that gained any. */
  added: Record<string, number>;
  /** How many records got a longer id, because another tenant of the database has theirs. */
  renamed: number;
}

/** Moves a whole tenant between databases of either kind, a batch at a time. Tokens are never part of it. */
interface Transfer {
  /** Hands over the tenant as it was at one moment, while others go on writing. */
  dumpTenant(tenant: string, write: (batch: DumpBatch) => Promise<void>): Promise<void>;
  /** Loads all of a dump or none of it. */
  loadTenant(identity: { tenant: string; actor: string }, dump: Dump, options: LoadOptions): Promise<Loaded>;
}
