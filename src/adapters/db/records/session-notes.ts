import type { SessionKey, SessionNoteRecords } from "../../../core/ports/run-records.ts";
import type { Owner, OwnerFilter } from "../../../core/records/owner.ts";
import type { SessionNote } from "../../../core/records/session-note.ts";
import { SqlRecords, stamp } from "../sql-scope.ts";

export class SqlSessionNoteRecords extends SqlRecords implements SessionNoteRecords {
  async add(owner: Owner & SessionKey, notes: readonly SessionNote[]): Promise<void> {
    if (notes.length === 0) return;
    const rows = notes.map(({ type, at, ...details }) => ({
      ...{ ...stamp(this.scope), ...owner, type, at },
      details: JSON.stringify(details),
    }));
    await this.scope.db.insertInto("session_notes").values(rows).execute();
  }

  async list(session: SessionKey, type: SessionNote["type"]): Promise<SessionNote[]> {
    const rows = await this.scope.db
      .selectFrom("session_notes")
      .select(["at", "details", "project_id", "user_id"])
      .where("tenant", "=", this.scope.tenant)
      .where("session_id", "=", session.session_id)
      .where("type", "=", type)
      .orderBy("sequence")
      .execute();
    return rows
      .filter(
        ({ project_id, user_id }) =>
          project_id === session.project_id && [null, session.user_id].includes(user_id),
      )
      .map(({ at, details }) => ({ type, at, ...JSON.parse(details) }));
  }

  async drop(filter: OwnerFilter & { before?: string }): Promise<void> {
    let deletion = this.scope.db.deleteFrom("session_notes").where("tenant", "=", this.scope.tenant);
    for (const column of ["project_id", "user_id", "agent_id", "session_id"] as const) {
      const value = filter[column];
      if (value !== undefined) deletion = deletion.where(column, "=", value);
    }
    if (filter.before !== undefined) deletion = deletion.where("at", "<", filter.before);
    await deletion.execute();
  }
}
