import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { claudeLines, jsonLines } from "../../../test/support/claude-lines.ts";
import { openContext, openMemory } from "../../../test/support/open-memory.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { digest } from "../../core/digest.ts";
import { chooseTranscripts, importTranscripts, recordRun } from "../index.ts";

const FAILURE = "Exit code 127\nbash: pytest: command not found";
const IN_BACKGROUND = "Command running in background with ID: b1.";

/** Sessions that meet one failure. Writing one again with another ending stands in for a reader that has improved. */
async function history(...sessions: string[]) {
  const [folder, memory] = [temporaryFolder(), await openMemory()];
  function write(session: string, { fix = "python -m pytest", output = "4 passed", failure = FAILURE } = {}) {
    const { user, call, result } = claudeLines(session);
    const lines = [
      ...[user("Run the tests"), call("a", "pytest"), result("a", failure, true)],
      ...[call("b", fix), result("b", output), call("c", "git status"), result("c", "clean")],
    ];
    writeFileSync(
      join(folder, session),
      jsonLines(lines.map((line, index) => ({ ...line, uuid: `u${index}` }))),
    );
  }
  async function learn() {
    await memory.transcriptImport({ paths: [folder] });
    await memory.memoryConsolidate();
    return (await memory.lessonList({ status: "canary" })).lessons.map(({ title }) => title);
  }
  for (const session of sessions) write(session);
  expect(await learn()).toEqual([expect.stringContaining("python -m pytest")]);
  return { write, learn, memory };
}

test("a lesson is withdrawn once its fix turns out never to have ended", async () => {
  const { write, learn, memory } = await history("s1", "s2");
  for (const session of ["s1", "s2"]) write(session, { output: IN_BACKGROUND });
  expect((await learn()).join()).not.toContain("python -m pytest");
  expect((await memory.recall({ query: "4 passed" })).results.map(({ text }) => text).join()).not.toContain(
    "4 passed",
  );
});

test("a lesson is rolled back when too few of its failures were failures", async () => {
  const { write, learn, memory } = await history("s1", "s2");
  write("s2", { failure: "Exit code 130" });
  expect(await learn()).toEqual([]);
  expect((await memory.lessonList({ status: "rolled_back" })).lessons).toHaveLength(1);
});

test("a lesson stands while enough other sessions bear it out", async () => {
  const { write, learn } = await history("s1", "s2", "s3", "s4");
  write("s4", { output: IN_BACKGROUND });
  expect(await learn()).toEqual([expect.stringContaining("python -m pytest")]);
});

test("the corrected runs teach the right lesson in place of the wrong one", async () => {
  const { write, learn } = await history("s1", "s2");
  for (const session of ["s1", "s2"]) write(session, { fix: "uv run pytest" });
  expect(await learn()).toEqual([expect.stringContaining("uv run pytest")]);
});

const step = (key: string, ok: boolean) => ({ type: "step", key, tool: key, input: {}, output: "", ok });
const run = (...events: object[]) => ({
  ...{ session_id: "s1", source: "codex", task: "", outcome: "unknown", environment: {}, project: {} },
  events,
});

test("only a transcript corrects: a step keeps its place, and what was no step goes", async () => {
  const context = await openContext();
  const { id } = await recordRun(context, run(step("script", true), step("a", true), step("b", true)));
  const stored = async () => (await context.store.runs.steps(id)).map(({ tool, ok }) => `${tool} ${ok}`);
  const reading = { ...run(step("a", false), step("b", true)), void_keys: ["script"] };

  await recordRun(context, reading);
  expect(await stored()).toEqual(["script true", "a true", "b true"]);
  expect(await recordRun(context, reading, { corrects: true })).toMatchObject({ change: "updated" });
  expect(await stored()).toEqual(["a false", "b true"]);
  expect(await recordRun(context, reading, { corrects: true })).toMatchObject({ change: "none" });
});

test("a run that an earlier reader made of the same bytes gives way to the new reading", async () => {
  const context = await openContext();
  const chat = [
    { role: "user", content: "Hello" },
    { role: "assistant", content: "Hi" },
  ];
  const paths = [temporaryFolder({ "chat.json": JSON.stringify(chat) })];
  const chosen = await chooseTranscripts(context.machine.transcripts, { paths });
  const [{ path, stamp }] = chosen.files;
  const { id } = await recordRun(context, run(step("a", true)));
  const earlier = { file_key: digest(path), stamp: stamp.replace(/^\d+/, "0"), run_ids: [id], run_count: 1 };
  await context.store.runs.noteImportedFile(earlier);

  expect(await importTranscripts(context, chosen, {})).toMatchObject({ runs: 1 });
  expect(await context.store.runs.steps(id)).toEqual([]);
});
