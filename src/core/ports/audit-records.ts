import type { AuditEvent } from "../records/audit-event.ts";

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
