import type { CodeChange, CodeChangeDetails } from "../records/code-change.ts";
import type { OwnerFilter } from "../records/owner.ts";

/** Reads return only changes whose memory is visible, newest first. */
export interface ChangeRecords {
  /** `handles` are the words under which the change can be found again. */
  insert(memoryId: string, details: CodeChangeDetails, handles: readonly string[]): Promise<void>;
  find(handles: readonly string[], filter: OwnerFilter): Promise<CodeChange[]>;
}
