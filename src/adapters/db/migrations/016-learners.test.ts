import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openContext } from "../../../../test/support/open-memory.ts";
import { ROOT } from "../../../../test/support/project-paths.ts";
import { temporaryFolder } from "../../../../test/support/temporary-folder.ts";

test("an upgraded store keeps how far it had read, and its lessons name no learner", async () => {
  const db = join(temporaryFolder(), "store.db");
  writeFileSync(db, gunzipSync(readFileSync(join(ROOT, "test/fixtures/released/format-15.db.gz"))));
  const file = new Sqlite(db);
  const mark = file.prepare("replace into state select tenant, actor, ?, ? from lessons limit 1");
  mark.run("cases.revision", "7");
  mark.run("cases.revision:prj_a", "9");
  mark.run("corrections.prj_a", '{"sequence":40,"drafted":[]}');
  file.close();

  const { state, lessons } = (await openContext({ db })).store;

  expect(await state.get("runs_read:playbooks")).toBe(7);
  expect(await state.get("runs_read:verdicts:prj_a")).toBe(9);
  expect(await state.get("corrections.prj_a")).toBeUndefined();
  expect(new Set((await lessons.list({})).map(({ learner }) => learner))).toEqual(new Set([null]));
});
