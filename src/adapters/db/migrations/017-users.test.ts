import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { ROOT } from "../../../../test/support/project-paths.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";

/** A store of format 15 with a learned lesson, whose first source is Ada's and whose others are `rest`'s. */
function storeWithLesson(rest: string): { db: string; id: string } {
  const db = join(temporaryFolder(), "store.db");
  writeFileSync(db, gunzipSync(readFileSync(join(ROOT, "test/fixtures/released/format-15.db.gz"))));
  const file = new Sqlite(db);
  const { id, sources } = file
    .prepare("select id, sources from lessons where origin = 'rule' and json_array_length(sources) > 1")
    .get() as { id: string; sources: string };
  for (const [index, { memory_id }] of JSON.parse(sources).entries())
    file.prepare("update memories set user_id = ? where id = ?").run(index === 0 ? "ada" : rest, memory_id);
  file.close();
  return { db, id };
}

test("a stored lesson that rests on one user's records becomes theirs", async () => {
  const { db, id } = storeWithLesson("ada");
  expect(await (await openMemory({ db })).lessonGet({ id })).toMatchObject({ user_id: "ada" });
  const another = await openMemory({ db, user_id: "bo" });
  await expect(another.lessonGet({ id })).rejects.toMatchObject({ code: "not_found" });
});

test("one that rests on several users' shows each of them only their own evidence", async () => {
  const { db, id } = storeWithLesson("bo");
  const { user_id, sources } = await (await openMemory({ db })).lessonGet({ id });
  const seen = await (await openMemory({ db, user_id: "ada" })).lessonGet({ id });
  expect([user_id, seen.sources]).toEqual([null, sources.slice(0, 1)]);
});
