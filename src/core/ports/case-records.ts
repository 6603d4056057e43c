import type { Case, Failure, Success, Verdict } from "../records/case.ts";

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
