import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { openDatabase } from "../../src/adapters/db/open-database.ts";
import { openLean } from "../../src/adapters/db/sqlite/lean-store.ts";
import { RELEASE_RULES } from "../../src/core/records/stored-lesson.ts";
import type { Hardwon } from "../../src/index.ts";
import { LOCAL_TENANT } from "../../src/sdk/destination.ts";
import { importStore } from "../../src/sdk/transfer.ts";
import { tracesIn } from "../guarantees/bytes.ts";
import { openMemory } from "../support/open-memory.ts";
import { ROOT } from "../support/project-paths.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { FIXTURE_TIME } from "./read-back.ts";

const now = () => FIXTURE_TIME;

/** Written by the release of format 15. Five lessons released themselves, and a maintainer confirmed `rm -rf data`. */
function fixture(extension: "db" | "jsonl"): string {
  const path = join(temporaryFolder(), `old.${extension}`);
  const packed = join(ROOT, "test", "fixtures", "released", `format-15-unreviewed.${extension}.gz`);
  writeFileSync(path, gunzipSync(readFileSync(packed)));
  return path;
}

async function expectRechecked(memory: Hardwon): Promise<void> {
  const { lessons } = await memory.lessonList();
  expect(
    lessons
      .filter(({ status }) => status === "canary")
      .map(({ title }) => title)
      .sort(),
  ).toEqual(["Run `npm run codegen` before `npm run build`", "Run `rm -rf data` before `npm run migrate`"]);
  const steps = lessons.flatMap(({ status, next_step }) => (status === "candidate" ? next_step : []));
  for (const reason of ["may discard work", "judged failed", "belongs to one task"])
    expect(steps).toContainEqual(expect.stringMatching(`released itself under earlier rules.*${reason}`));
}

test("an upgrade sends back to review what would now wait, and hooks read nothing until it has", async () => {
  const db = fixture("db");
  await (await openDatabase(db)).close();
  expect(openLean(db, LOCAL_TENANT)).toBeUndefined();

  const memory = await openMemory({ db, now });
  await expectRechecked(memory);
  await memory.memoryConsolidate({});
  expect((await memory.briefing({ project: "shop" })).text).not.toMatch(/checkout|xpath|instead of/);
  const lean = openLean(db, LOCAL_TENANT);
  lean?.close();
  expect(lean).toBeDefined();
});

test("so does restoring an older dump", async () => {
  const db = join(temporaryFolder(), "new.db");
  const { warnings } = await importStore(fixture("jsonl"), { db, now });
  expect(warnings).toMatchObject([
    { code: "lessons_rechecked", message: expect.stringContaining("3 lessons") },
  ]);
  await expectRechecked(await openMemory({ db, now }));
});

test("erasure reaches the copy that the upgrade made", async () => {
  const db = fixture("db");
  const memory = await openMemory({ db, now });
  expect(tracesIn(dirname(db), ["rm -rf data"]).join()).toContain(".format-15.backup");
  const { warnings } = await memory.forget({ project: "shop", dry_run: false });
  expect(warnings).toMatchObject([{ code: "copy_upgraded" }]);
  expect(tracesIn(dirname(db), ["rm -rf data"])).toEqual([]);
});

test("a fact that only earlier rules read is kept, and outdates nothing", async () => {
  const db = join(temporaryFolder(), "store.db");
  const before = await openMemory({ db });
  const say = (text: string, month: number, facts?) =>
    before.retain({ user_id: "ada", text, facts, observation_date: `2025-0${month}-01` });
  await say("I work at Dell.", 1);
  await say("I live in Austin.", 2);
  await say("I moved to Denver.", 3);
  const [misread] = (
    await say("I joined Planet Fitness.", 4, [
      { entity: "user", predicate: "employer", value: "Planet Fitness" },
    ])
  ).facts;
  const outdated = async (memory: Hardwon) =>
    (await memory.memoryList({ user_id: "ada" })).memories
      .flatMap(({ kind, outdated, text }) => (kind === "episode" && outdated ? text : []))
      .sort();
  expect(await outdated(before)).toEqual(["I live in Austin.", "I work at Dell."]);
  await before.close();
  // As the release of format 15 stored it.
  const file = new Sqlite(db);
  file.exec("drop trigger memories_frozen");
  file.prepare("update memories set origin = 'rule' where id = ?").run(misread.id);
  file.prepare("delete from state where name = ?").run(RELEASE_RULES.name);
  file.close();

  const memory = await openMemory({ db });
  expect(await outdated(memory)).toEqual(["I live in Austin."]);
  expect(JSON.stringify(await memory.memoryGet({ id: misread.id }))).toContain("Planet Fitness");
});
