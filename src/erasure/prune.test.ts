import { statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { openMemory } from "../../test/support/open-memory.ts";
import { temporaryFolder } from "../../test/support/temporary-folder.ts";
import { digest } from "../core/digest.ts";
import type { Hardwon } from "../index.ts";

const NO_TAGS = "build constraints exclude all Go files in e2e";
const shell = (command: string, output: string, ok = true) => ({
  tool: "shell",
  input: { command },
  output,
  ok,
});
const log = (word: string) =>
  `${word}\n${Array.from({ length: 200 }, (_, line) => digest([word, line])).join("\n")}`;

async function record(memory: Hardwon, session_id: string, observation_date: string, word: string) {
  const steps = [
    shell(`cat ${session_id}.log`, log(word)),
    shell("go vet ./e2e", NO_TAGS, false),
    shell("go vet -tags=e2e ./e2e", ""),
  ];
  await memory.trajectoryRecord({ session_id, task: "Vet", outcome: "unknown", observation_date, steps });
}

async function found(memory: Hardwon, query: string) {
  return (await memory.recall({ query })).results.map(({ text }) => text);
}

it("previews, then drops old output that nothing cites, and keeps the calls and the advice", async () => {
  const memory = await openMemory({ project: "shop" });
  // Enough memories for the keyword index to have taken the old ones in.
  for (let day = 0; day < 40; day++)
    await record(memory, `old${day}`, "2025-01-10", `walrus${"x".repeat(day)}`);
  await record(memory, "new", "2025-06-10", "narwhal");
  await memory.memoryConsolidate({});
  const failure = {
    moment: "after_call",
    ...shell("go vet ./e2e", NO_TAGS, false),
    session_id: "s",
    dry_run: true,
  } as const;
  const { text } = await memory.advise(failure);
  expect(text).toContain("-tags=e2e");

  const preview = await memory.prune({ before: "2025-03-01" });
  expect(preview).toMatchObject({ pruned: 40, dry_run: true });
  expect(await found(memory, "walrus")).toContain(`$ cat old0.log\n${log("walrus")}`);

  expect(await memory.prune({ before: "2025-03-01", dry_run: false })).toEqual({
    ...preview,
    dry_run: false,
  });
  expect(await found(memory, "walrus")).toEqual([]);
  expect((await found(memory, "old7"))[0]).toBe("$ cat old7.log\n");
  expect((await found(memory, "narwhal"))[0]).toContain(log("narwhal"));
  await record(memory, "old0", "2025-01-10", "walrus");
  expect(await memory.prune({ before: "2025-03-01" })).toMatchObject({ pruned: 0 });
  expect((await memory.advise(failure)).text).toBe(text);
});

it("finds a phrase of common words in a long output, however that is stored", async () => {
  const memory = await openMemory({ project: "shop" });
  await record(memory, "play", "2025-01-10", "to be or not to be");
  expect(await found(memory, "to be or not to be")).toContain(`$ cat play.log\n${log("to be or not to be")}`);
});

it("takes no failure behind a pipe for a fix when a pruned run is read again", async () => {
  const memory = await openMemory({ project: "shop" });
  const steps = Array(4).fill(
    shell("make deploy | tail", "make: *** No rule to make target 'deploy'.  Stop."),
  );
  for (const session_id of ["a", "b"])
    await memory.trajectoryRecord({ session_id, task: "Deploy", outcome: "unknown", steps });
  await memory.prune({ before: "2099-01-01", dry_run: false });
  await memory.retain({ project: "store", text: "The port is 80." });
  await memory.projectMerge({ from: "shop", into: "store", dry_run: false });
  await memory.memoryConsolidate({});
  const { precedents } = await memory.precedentList({});
  expect(new Set(precedents.map(({ ending }) => ending))).toEqual(new Set(["open"]));
});

it("still knows a pruned conversation with no id when it has gone on", async () => {
  const memory = await openMemory({ project: "shop" });
  const path = join(temporaryFolder(), "chat.json");
  const call = { id: "c1", type: "function", function: { name: "find_order", arguments: "{}" } };
  const messages = [
    { role: "user", content: "Look up order nine" },
    { role: "assistant", tool_calls: [call] },
    { role: "tool", tool_call_id: "c1", content: "One walrus" },
  ];
  writeFileSync(path, JSON.stringify(messages));
  await memory.transcriptImport({ paths: [path] });
  expect(await memory.prune({ before: "2099-01-01", dry_run: false })).toMatchObject({ pruned: 1 });
  writeFileSync(path, JSON.stringify([...messages, { role: "user", content: "And order ten?" }]));
  expect(await memory.transcriptImport({ paths: [path] })).toMatchObject({ runs: 0, updated: 1 });
  expect(await found(memory, "walrus")).toEqual([]);
});

it("returns the space", async () => {
  const db = join(temporaryFolder(), "store.db");
  const before = await openMemory({ db, project: "shop" });
  for (let day = 0; day < 30; day++) await record(before, `old${day}`, "2025-01-10", `walrus${day}`);
  await before.close();
  const { size } = statSync(db);
  const { bytes } = await (await openMemory({ db })).prune({ before: "2025-03-01", dry_run: false });
  expect(size - statSync(db).size).toBeGreaterThan(bytes / 2);
});
