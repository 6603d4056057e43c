import Sqlite from "better-sqlite3";

interface Exported {
  info: { id: string; projectID: string; parentID?: string; directory: string; time: { created: number } };
  messages: { info: { id: string; time: { created: number } }; parts: { id: string }[] }[];
}

/** The bytes of a database in which OpenCode keeps these sessions, with the columns that Hardwon reads. */
export function opencodeDatabase(...sessions: Exported[]): Uint8Array {
  const database = new Sqlite(":memory:").exec(`
    create table session (id text primary key, project_id, parent_id, directory, time_created);
    create table message (id text primary key, session_id, time_created, data);
    create table part (id text primary key, message_id, data)`);
  const insert = (table: string, ...row: unknown[]) =>
    database.prepare(`insert into ${table} values (${row.map(() => "?")})`).run(row);
  for (const { info: session, messages } of sessions) {
    insert(
      "session",
      session.id,
      session.projectID,
      session.parentID,
      session.directory,
      session.time.created,
    );
    // Backwards, since nothing promises that rows lie in order.
    for (const { info, parts } of messages.toReversed()) {
      insert("message", info.id, session.id, info.time.created, JSON.stringify({ ...info, id: undefined }));
      for (const { id, ...part } of parts.toReversed()) insert("part", id, info.id, JSON.stringify(part));
    }
  }
  return database.serialize();
}
