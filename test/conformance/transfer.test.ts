import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { openDump, writeDump } from "../../src/adapters/db/transfer/dump-file.ts";
import { exportStore, importStore, isStoreDump } from "../../src/sdk/transfer.ts";
import { createToken } from "../../src/surfaces/http/tokens.ts";
import { fillStore, LETTER_EMBEDDER, readStore } from "../support/fill-store.ts";
import { EACH_DATABASE, newPostgres, newSqlite } from "../support/new-store.ts";
import { openContext, openMemory } from "../support/open-memory.ts";
import { scriptedModel } from "../support/scripted-model.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

const now = () => new Date("2026-01-01T00:00:00Z");
const openAt = (db, options = {}) => openMemory({ db, now, embedder: LETTER_EMBEDDER, ...options });
const newPath = () => join(temporaryFolder(), "dump.jsonl");

async function dumped(notes = 0) {
  const db = await newSqlite();
  const source = await openAt(db);
  const ids = await fillStore(source);
  const messages = Array.from({ length: notes }, (_, n) => ({
    role: "user",
    content: `Note ${n}: 東京 "é"\u2028`,
  }));
  if (notes > 0) await source.retain({ project: "shop", messages, infer: false });
  const { path } = await exportStore(newPath(), { db });
  return { db, source, ids, path };
}

test("a store moves to PostgreSQL and back whole, once, and without a model", async () => {
  const { source, path } = await dumped(500);
  const before = await readStore(source);
  const [db, model] = [await newPostgres(), scriptedModel("{}")];
  await fillStore(await openAt(db, { tenant: "neighbour" }), "other");

  expect(await importStore(path, { db, model })).toMatchObject({
    mode: "restored",
    renamed: 0,
    warnings: [],
  });
  expect(await importStore(path, { db, model })).toMatchObject({ mode: "repeated", added: {} });

  expect(before.memories.length).toBeGreaterThan(500);
  expect(before.audit.intact).toBe(true);
  expect(await readStore(await openAt(db))).toEqual(before);
  expect(model.requests).toEqual([]);

  const back = await newSqlite();
  await importStore((await exportStore(newPath(), { db })).path, { db: back });
  expect(await readStore(await openAt(back))).toEqual(before);
  const byKeywords = await openMemory({ db: back });
  for (let n = 10; n < 500; n += 37) {
    const { results } = await byKeywords.recall({ project: "shop", query: `${n}`, limit: 1 });
    expect(results[0].text).toContain(`Note ${n}:`);
  }
});

describe.each(EACH_DATABASE)("importing into %s", (_, newDatabase) => {
  test("has no model read again what one has read, and misses nothing after it", async () => {
    const [from, db] = [await newSqlite(), await newDatabase()];
    const say = (memory, content) =>
      memory.retain({ project: "shop", messages: [{ role: "user", content }], infer: false });
    const source = await openAt(from);
    await say(source, "Keep functions short");
    const { id } = await source.reflectionPrepare({});
    await source.reflectionSubmit({ id, reply: '{"lessons":[]}' });
    await say(source, "Write commit subjects in English");
    await say(await openAt(db, { tenant: "neighbour" }), "Takes the first number");
    await importStore((await exportStore(newPath(), { db: from })).path, { db });
    const { prompt } = await (await openAt(db)).reflectionPrepare({});
    expect(prompt.match(/^\[\d+\] .*/gm)).toEqual(["[1] Write commit subjects in English"]);
  });

  test("leaves a store that carries on where the dumped one stopped", async () => {
    const { path, ids } = await dumped();
    const db = await newDatabase();
    await fillStore(await openAt(db, { tenant: "neighbour" }), "other");
    await importStore(path, { db });
    const memory = await openAt(db);
    const talk = { project: "shop", session_id: ids.session_id, user_id: ids.user_id };

    expect((await memory.sessionSummarize(talk)).version).toBe(2);
    expect((await memory.memoryConsolidate({ project: "shop" })).created).toEqual([]);
    await memory.outcomeReport({ receipt: ids.receipt, outcome: "succeeded", followed: true });
    expect((await memory.lessonGet({ id: ids.lesson })).uses).toBe(2);
    await memory.forget({ id: ids.memory, dry_run: false });
    await importStore(path, { db });
    await expect(memory.memoryGet({ ...talk, id: ids.memory })).rejects.toMatchObject({ code: "not_found" });
    expect((await memory.auditLog()).intact).toBe(true);
  });

  test("gives a second tenant its own copy, and leaves the first alone", async () => {
    const { source, path } = await dumped();
    const db = await newDatabase();
    await importStore(path, { db, tenant: "red" });

    const imported = await importStore(path, { db, tenant: "blue" });

    expect(imported.warnings.map(({ code }) => code)).toEqual(["ids_taken"]);
    const [original, blue] = [await readStore(source), await openAt(db, { tenant: "blue" })];
    const copy = await readStore(blue);
    const suffix = copy.memories[0].id.slice(original.memories[0].id.length);
    expect(JSON.parse(JSON.stringify(copy).replaceAll(suffix, ""))).toEqual(original);
    await blue.forget({ project: "shop", dry_run: false });
    expect(await readStore(await openAt(db, { tenant: "red" }))).toEqual(original);
  });

  test.each(["marked foreign", "into a store in use"])("%s, lessons arrive as candidates", async (how) => {
    const { db: from, source, path } = await dumped();
    const db = await newDatabase();
    const memory = await openAt(db);
    if (how === "into a store in use") await memory.retain({ project: "shop", text: "Our own note" });

    const imported = await importStore(path, { db, foreign: how === "marked foreign" });
    await memory.memoryConsolidate({ project: "shop" });

    expect(imported).toMatchObject({ mode: "merged", candidates: 3, rejected: 0 });
    const after = await readStore(memory);
    expect(after.lessons.map(({ status, uses }) => [status, uses])).toEqual(Array(3).fill(["candidate", 0]));
    expect(after.lessons.flatMap(({ steps }) => steps)).toContain("Copy the plain XPath");
    expect(after.projects.projects).toHaveLength(1);
    expect(after.facts.history).toHaveLength(2);
    expect(after.audit.intact).toBe(true);
    expect(after.audit.events.map(({ action }) => action)).not.toContain("lesson_approved");

    await source.retain({ project: "shop", text: "Written later" });
    const later = await importStore((await exportStore(path, { db: from })).path, { db });
    expect([later.added.memories, later.candidates]).toEqual([1, 0]);
  });

  test("undoes all of a dump whose last row doesn't fit", async () => {
    const { path } = await dumped();
    const dump = await openDump(path);
    const unfit = newPath();
    await writeDump(unfit, {}, async (write) => {
      for await (const batch of dump.batches()) await write(batch);
      await write({ table: "tokens", rows: [{ id: "tok_1" }] });
    });
    const db = await newDatabase();

    await expect(importStore(unfit, { db })).rejects.toMatchObject({ code: "invalid_input" });

    expect(Object.keys((await exportStore(newPath(), { db })).rows)).toEqual(["state"]);
  });

  test("restores a tenant that has only been set up, and keeps its tokens, their events and its policy", async () => {
    const { source, path, ids } = await dumped();
    const db = await newDatabase();
    const { memory } = await (await startTeam({}, { db })).member();
    await memory.projectList();

    expect((await importStore(path, { db, tenant: "red" })).mode).toBe("restored");

    const { events, intact } = await memory.auditLog();
    expect(events.slice(0, -1)).toEqual((await source.auditLog()).events);
    expect([events.at(-1), intact]).toMatchObject([
      { action: "token_created", actor: "administrator" },
      true,
    ]);
    expect((await memory.lessonGet({ id: ids.lesson })).status).toBe("active");
    expect((await openContext({ db, tenant: "red" })).policy).toBe("team");
  });
});

describe("a dump file", () => {
  test("that is damaged is refused before a store is even made", async () => {
    const { path } = await dumped();
    const text = readFileSync(path, "utf8");
    const lines = text.split("\n");
    const damages = [
      [text.slice(0, text.length / 2), "invalid_input", /cut off/],
      [lines.slice(0, -2).join("\n"), "invalid_input", /cut off/],
      [lines.toSpliced(5, 1).join("\n"), "invalid_input", /checksum/],
      [text.replace("8080", "8081"), "invalid_input", /checksum/],
      [text + text, "invalid_input", /after its end/],
      [text.replace(/"format":\d+/, '"format":999'), "store_too_new", /format 999/],
      ["", "invalid_input", /not the dump/],
    ];
    const db = await newSqlite();
    for (const [content, code, cause] of damages) {
      writeFileSync(path, content);
      await expect(importStore(path, { db })).rejects.toMatchObject({
        code,
        message: expect.stringMatching(cause),
      });
    }
    await expect(importStore(`${path}.missing`, { db })).rejects.toMatchObject({ code: "not_found" });
    expect(existsSync(db)).toBe(false);
  });

  test("is read however it was saved again", async () => {
    const { path } = await dumped();
    const text = readFileSync(path, "utf8");
    writeFileSync(path, Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"));
    writeFileSync(`${path}.gz`, gzipSync(text));
    const db = await newSqlite();
    expect((await importStore(path, { db })).mode).toBe("restored");
    expect((await importStore(`${path}.gz`, { db })).mode).toBe("repeated");
  });

  test("is private, holds no token and no other tenant, and overwrites no other file", async () => {
    const db = await newSqlite();
    const { backend, member } = await startTeam({}, { db });
    await createToken(backend, { tenant: "red", role: "agent", name: "robot-token" });
    await (await member({ tenant: "blue" })).memory.retain({ text: "A blue note" });
    await (await member()).memory.retain({ text: "A red note" });

    const { path, rows } = await exportStore(newPath(), { db, tenant: "red" });

    expect([rows.memories, rows.tokens]).toEqual([1, undefined]);
    expect(readFileSync(path, "utf8")).not.toMatch(/secret_digest|blue/);
    if (process.platform !== "win32") expect(statSync(path).mode & 0o777).toBe(0o600);
    expect([await isStoreDump(path), await isStoreDump(db), await isStoreDump(temporaryFolder())]).toEqual([
      true,
      false,
      false,
    ]);
    await expect(exportStore(db, { db })).rejects.toMatchObject({ code: "conflict" });
    await expect(exportStore(path, { db, role: "agent" })).rejects.toMatchObject({ code: "forbidden" });
  });
});
