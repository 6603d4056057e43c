import { describe, expect, test } from "vitest";
import { EACH_DATABASE } from "../../test/support/new-store.ts";
import { openMemory } from "../../test/support/open-memory.ts";
import { fails, recordSessions, works } from "../../test/support/record-sessions.ts";
import { temporaryFolder } from "../../test/support/temporary-folder.ts";

const STEPS = [
  fails("npm test", "Error: Cannot find module './generated/client'"),
  works("npm run generate"),
  works("npm test"),
];
const MERGE = { from: "old", into: "new", dry_run: false };
const saying = (content: string) => ({ messages: [{ role: "user", content }], session_id: "talk" });

describe.each(EACH_DATABASE)("project_merge on %s", (_, newDatabase) => {
  test("previews, and then makes one project of the records and the evidence of both", async () => {
    const memory = await openMemory({ db: await newDatabase() });
    // Enough to be past the newest entries, which SQLite searches without its index.
    const filler = Array.from({ length: 150 }, (_, index) => ({ role: "user", content: `Line ${index}` }));
    await memory.call("retain", { project: "old", ...saying("The budget is 900 crowns.") });
    await memory.call("retain", { project: "new", messages: filler });
    for (const project of ["old", "new"]) await recordSessions(memory, [STEPS], { project });
    expect((await memory.call("memory_consolidate", {})).created).toEqual([]);
    const recalled = async (project: string) =>
      JSON.stringify(await memory.call("recall", { project, query: "budget" }));

    const preview = await memory.call("project_merge", { from: "old", into: "new" });
    expect(preview).toMatchObject({ dry_run: true, runs: 1 });
    expect(await recalled("new")).not.toContain("crowns");

    expect(await memory.call("project_merge", MERGE)).toEqual({ ...preview, dry_run: false });
    expect((await memory.call("project_list", {})).projects).toMatchObject([
      { name: "new", aliases: ["old"] },
    ]);
    for (const project of ["new", "old"]) expect(await recalled(project)).toContain("crowns");
    expect((await memory.call("memory_consolidate", {})).created).toMatchObject([
      { kind: "playbook", project: "new" },
    ]);
  }, 60_000);
});

test("a lesson that both had learned is given once, and one that either rejected not at all", async () => {
  for (const rejects of [false, true]) {
    const memory = await openMemory();
    for (const project of ["old", "new"]) await recordSessions(memory, [STEPS, STEPS], { project });
    const { created } = await memory.call("memory_consolidate", {});
    if (rejects) await memory.call("lesson_rollback", { id: created[0].id, reason: "Wrong" });
    expect(await memory.call("project_merge", MERGE)).toMatchObject({ lessons: 1, duplicate_lessons: 1 });
    await memory.call("memory_consolidate", {});
    const { applicable } = await memory.call("playbook_recall", { project: "new", query: STEPS[0].output });
    expect(applicable).toHaveLength(rejects ? 0 : 1);
  }
});

test("what was retracted stays so, and an idempotency key stays used", async () => {
  const memory = await openMemory();
  const keyed = { project: "old", ...saying("Ship on Monday."), idempotency_key: "first" };
  const wrong = { project: "old", ...saying("The budget is 900 crowns.") };
  const [kept] = (await memory.call("retain", keyed)).memories;
  await memory.call("retract", { id: (await memory.call("retain", wrong)).memories[0].id });
  await memory.call("retain", { project: "new", ...saying("Hello") });
  await memory.call("project_merge", MERGE);
  expect((await memory.call("retain", wrong)).memories).toEqual([]);
  expect((await memory.call("retain", keyed)).memories).toMatchObject([{ id: kept.id }]);
});

test("an unknown project, and the same one twice, are refused", async () => {
  const memory = await openMemory();
  await memory.call("retain", { project: "new", ...saying("Hello") });
  await expect(memory.call("project_merge", MERGE)).rejects.toMatchObject({ code: "not_found" });
  await expect(memory.call("project_merge", { from: "New", into: "new" })).rejects.toMatchObject({
    code: "invalid_input",
  });
});

test("sessions in folders that are gone are one project where a worktree's place or git's output shows it", async () => {
  const pushed = "To example.com:acme/shop.git\n   1a2b3c4..5d6e7f8  main -> main";
  const sessions = [
    ["/gone/ann/shop", "git push", pushed],
    ["/gone/ann/shop/.worktrees/fix", "ls", ""],
    ["/gone/bob/shop", "ls", ""],
    ["/gone/bob/shop", "git push -u origin main", pushed],
    ["/gone/cy/notes", "cd ../shop && git push", pushed],
    ["/gone/di/fork", "git push upstream", pushed],
  ];
  const files = sessions.map(([cwd, command, content], index) => {
    const [id, line] = [`call-${index}`, { cwd, sessionId: `s${index}` }];
    const lines = [
      {
        ...line,
        type: "assistant",
        message: { content: [{ type: "tool_use", id, name: "Bash", input: { command } }] },
      },
      { ...line, type: "user", message: { content: [{ type: "tool_result", tool_use_id: id, content }] } },
    ];
    return [`${index}.jsonl`, lines.map((each) => JSON.stringify(each)).join("\n")];
  });
  const memory = await openMemory();
  await memory.call("transcript_import", { paths: [temporaryFolder(Object.fromEntries(files))] });
  expect((await memory.call("project_list", {})).projects).toMatchObject([
    { name: "/gone/cy/notes" },
    { name: "/gone/di/fork" },
    { name: "example.com/acme/shop", aliases: ["/gone/ann/shop", "/gone/bob/shop", "acme/shop"] },
  ]);
});
