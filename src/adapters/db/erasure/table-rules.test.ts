import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { expect, it, onTestFinished } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";
import { TABLE_RULES } from "./table-rules.ts";

async function newStore() {
  const db = join(temporaryFolder(), "store.db");
  await openMemory({ db });
  const file = new Sqlite(db);
  onTestFinished(() => void file.close());
  return file;
}

it("states what erasure does to every table", async () => {
  const tables = (await newStore())
    .prepare(
      "select name from pragma_table_list where type in ('table', 'virtual') and name not like 'sqlite%'",
    )
    .pluck()
    .all();
  expect(tables.sort()).toEqual(Object.keys(TABLE_RULES).sort());
});

it("relies only on cascades that exist", async () => {
  const parentsOf = (await newStore())
    .prepare(`select "table" from pragma_foreign_key_list(?) where on_delete = 'CASCADE'`)
    .pluck();
  for (const [table, rule] of Object.entries(TABLE_RULES)) {
    if ("cascadesFrom" in rule) expect(parentsOf.all(table), table).toContain(rule.cascadesFrom);
  }
});
