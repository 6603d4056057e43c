import type { AuditRecords } from "./audit-records.ts";
import type { CaseRecords } from "./case-records.ts";
import type { ChangeRecords } from "./change-records.ts";
import type { DatasetRecords } from "./dataset-records.ts";
import type { DeliveryRecords } from "./delivery-records.ts";
import type { DerivationRecords } from "./derivation-records.ts";
import type { ErasureRecords } from "./erasure-records.ts";
import type { ExposureRecords } from "./exposure-records.ts";
import type { ExtractionRecords } from "./extraction-records.ts";
import type { FactRecords } from "./fact-records.ts";
import type { LessonRecords } from "./lesson-records.ts";
import type { MemoryRecords } from "./memory-records.ts";
import type { ProjectRecords } from "./project-records.ts";
import type { RunRecords } from "./run-records.ts";
import type { SearchRecords } from "./search-records.ts";
import type { StateRecords } from "./state-records.ts";
import type { SummaryRecords } from "./summary-records.ts";
import type { Tenancy } from "./tenancy.ts";
import type { TokenRecords } from "./token-records.ts";
import type { TotalRecords } from "./total-records.ts";
import type { Transfer } from "./transfer.ts";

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
  readonly lessons: LessonRecords;
  readonly exposures: ExposureRecords;
  readonly datasets: DatasetRecords;
  readonly changes: ChangeRecords;
  readonly summaries: SummaryRecords;
  readonly erasures: ErasureRecords;
  readonly totals: TotalRecords;
  readonly tokens: TokenRecords;
  readonly deliveries: DeliveryRecords;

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

/** An open database, which may hold many tenants. */
export interface Database extends Transfer {
  store(identity: { tenant: string; actor: string }): Store;
  readonly tenancy: Tenancy;
  close(): Promise<void>;
}
