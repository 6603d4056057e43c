import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";

async function logAfter(statement: string) {
  const db = `${temporaryFolder()}/store.db`;
  const memory = await openMemory({ db });
  for (const reason of ["first", "second", "third"]) await memory.policySet({ policy: "team", reason });
  new Sqlite(db).exec(statement).close();
  return memory.auditLog();
}

describe("the audit chain", () => {
  test.each([
    ["update audit_events set actor = 'someone' where sequence = 2", 2],
    [`update audit_events set payload = '{"reason":"other"}' where sequence = 1`, 1],
    ["update audit_events set payload = 'not json' where sequence = 3", 3],
    ["delete from audit_events where sequence = 2", 2],
    ["delete from audit_events where sequence = 3", 3],
    ["delete from audit_events", 1],
  ])("shows where it was altered: %s", async (statement, broken_at) => {
    expect(await logAfter(statement)).toMatchObject({ intact: false, broken_at });
  });

  test("stays intact when a payload is erased", async () => {
    const log = await logAfter("update audit_events set payload = null, salt = null where sequence = 2");
    expect(log.intact).toBe(true);
    expect(log.events.map((event) => event.payload?.reason)).toEqual(["first", undefined, "third"]);
  });
});
