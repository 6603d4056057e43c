import { randomUUID } from "node:crypto";
import type { SelectQueryBuilder } from "kysely";
import { digest } from "../../../core/digest.ts";
import type { AuditRecords, NewAuditEvent } from "../../../core/ports/store.ts";
import type { AuditEvent } from "../../../core/records/audit-event.ts";
import { ownerInSight, SqlRecords, type SqlScope, stamp } from "../sql-scope.ts";
import type { AuditRow, Tables } from "../tables.ts";
import { atomically, lock } from "../transactions.ts";
import { SqlStateRecords } from "./state.ts";

/** The newest link, kept apart from the log so that removing its last events shows too. */
interface Head {
  sequence: number;
  hash: string;
}

const HEAD = "audit_head";
const START: Head = { sequence: 0, hash: "" };
const PAGE_SIZE = 2000;

export class SqlAuditRecords extends SqlRecords implements AuditRecords {
  append({ at, action, subject_id, payload }: NewAuditEvent): Promise<void> {
    return atomically(this.scope, async (scope) => {
      await lock(scope, "audit");
      const head = await headOf(scope);
      const erasable = { payload: JSON.stringify(payload), salt: randomUUID() };
      const link = {
        ...stamp(scope),
        sequence: head.sequence + 1,
        at,
        action,
        subject_id,
        payload_digest: payloadDigest(erasable),
      };
      const hash = chainHash(head.hash, link);
      await scope.db
        .insertInto("audit_events")
        .values({ ...link, ...erasable, hash })
        .execute();
      await new SqlStateRecords(scope).set(HEAD, { sequence: link.sequence, hash });
    });
  }

  async list({ subject_id, before, limit }: Parameters<AuditRecords["list"]>[0]): Promise<AuditEvent[]> {
    let query = this.events()
      .where(ownerInSight(this.scope, "audit_events.subject_id", "lessons"))
      .where(ownerInSight(this.scope, "audit_events.subject_id", "memories"))
      .orderBy("sequence", "desc");
    if (subject_id !== undefined) query = query.where("subject_id", "=", subject_id);
    if (before !== undefined) query = query.where("sequence", "<", before);
    if (limit !== undefined) query = query.limit(limit);
    const rows = await query.execute();
    return rows.reverse().map(toEvent);
  }

  async after(sequence: number, limit: number): Promise<AuditEvent[]> {
    return (
      await this.events().where("sequence", ">", sequence).orderBy("sequence").limit(limit).execute()
    ).map(toEvent);
  }

  /** It takes no lock. Events are only ever appended, so the chain must pass through the head that it reads first. */
  async firstBreak(): Promise<number | null> {
    const head = await headOf(this.scope);
    let previous = START;
    for await (const row of chain(this.scope)) {
      if (!follows(row, previous)) return previous.sequence + 1;
      if (row.sequence === head.sequence && row.hash !== head.hash) return row.sequence + 1;
      previous = row;
    }
    const isWhole =
      previous.sequence >= head.sequence && previous.sequence <= (await headOf(this.scope)).sequence;
    return isWhole ? null : previous.sequence + 1;
  }

  private events(): SelectQueryBuilder<Tables, "audit_events", AuditRow> {
    return this.scope.db.selectFrom("audit_events").selectAll().where("tenant", "=", this.scope.tenant);
  }
}

function toEvent({ sequence, at, actor, action, subject_id, payload, hash }: AuditRow): AuditEvent {
  return { sequence, at, actor, action, subject_id, payload: readPayload(payload), hash };
}

async function headOf(scope: SqlScope): Promise<Head> {
  return (await new SqlStateRecords(scope).get<Head>(HEAD)) ?? START;
}

async function* chain({ db, tenant }: SqlScope): AsyncGenerator<AuditRow> {
  for (let after: number | undefined = 0; after !== undefined; ) {
    const page: AuditRow[] = await db
      .selectFrom("audit_events")
      .selectAll()
      .where("tenant", "=", tenant)
      .where("sequence", ">", after)
      .orderBy("sequence")
      .limit(PAGE_SIZE)
      .execute();
    yield* page;
    after = page.at(-1)?.sequence;
  }
}

function follows(row: AuditRow, previous: Head): boolean {
  const erased = row.payload === null && row.salt === null;
  return (erased || payloadDigest(row) === row.payload_digest) && chainHash(previous.hash, row) === row.hash;
}

function payloadDigest({ salt, payload }: Pick<AuditRow, "salt" | "payload">): string {
  return digest([salt, payload]);
}

/** The tenant's name is left out, so that a chain stays intact when a store moves into another tenant. */
function chainHash(previous: string, link: Omit<AuditRow, "payload" | "salt" | "hash">): string {
  return digest([
    previous,
    link.sequence,
    link.at,
    link.actor,
    link.action,
    link.subject_id,
    link.payload_digest,
  ]);
}

/** A log that was tampered with must still be readable, since reading it is how that is found out. */
function readPayload(payload: string | null): AuditEvent["payload"] {
  try {
    return payload === null ? null : JSON.parse(payload);
  } catch {
    return { unreadable: payload };
  }
}
