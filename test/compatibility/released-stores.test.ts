import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import Sqlite from "better-sqlite3";
import { expect, test } from "vitest";
import { FORMAT_VERSION } from "../../src/adapters/db/migrations/index.ts";
import { openMemory } from "../support/open-memory.ts";
import { ROOT } from "../support/project-paths.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { FIXTURE_TIME, readBack } from "./read-back.ts";

const FIXTURES = join(ROOT, "test", "fixtures", "released");
const FORMATS = readdirSync(FIXTURES).flatMap((name) => /^format-(\d+)\.db\.gz$/.exec(name)?.[1] ?? []);

function schemaOf(db: string) {
  const file = new Sqlite(db, { readonly: true });
  const objects = file.prepare("select name, sql from sqlite_schema order by name").all();
  file.close();
  return objects;
}

test.each(FORMATS)(
  "a store of format %s opens whole, with today's schema, and takes a write",
  async (format) => {
    const [db, fresh] = ["old.db", "fresh.db"].map((name) => join(temporaryFolder(), name));
    writeFileSync(db, gunzipSync(readFileSync(join(FIXTURES, `format-${format}.db.gz`))));

    const memory = await openMemory({ db, now: () => FIXTURE_TIME });

    expect(await readBack(memory)).toMatchObject(
      JSON.parse(readFileSync(join(FIXTURES, `format-${format}.json`), "utf8")),
    );
    expect(existsSync(`${db}.format-${format}.backup`)).toBe(Number(format) < FORMAT_VERSION);
    await openMemory({ db: fresh });
    expect(schemaOf(db)).toEqual(schemaOf(fresh));
    expect((await memory.retain({ text: "Written by a later release." })).memories).toHaveLength(1);
    const advice = await memory.playbookRecall({
      query: "No module named pytest",
      project: "/projects/ledger",
    });
    expect(advice.applicable).toHaveLength(1);
  },
);
