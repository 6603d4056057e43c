import type { Case, Failure, Success } from "../records/case.ts";

/** Left out, `project_id` means every project. `null` means the runs that have none. */
export interface CaseScope {
  project_id?: string | null | undefined;
}

/** Reads leave out cases whose step is no longer visible, and give the rest oldest first. */
export interface CaseRecords {
  /** Makes these the cases of the run, in place of those that it had. */
  replace(run_id: string, cases: readonly Case[]): Promise<void>;
  failures(scope: CaseScope, topics: readonly string[]): Promise<Failure[]>;
  /** The failures read from these steps. */
  failuresAt(memory_ids: readonly string[]): Promise<Failure[]>;
  /** The newest so many failures. */
  recentFailures(scope: CaseScope, limit: number): Promise<Failure[]>;
  successes(scope: CaseScope, programs: readonly string[]): Promise<Success[]>;
  /** The topics in which one of `programs` has failed. */
  topicsOf(scope: CaseScope, programs: readonly string[]): Promise<string[]>;
}
