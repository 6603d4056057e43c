import { describe, expect, it } from "vitest";
import type { Hardwon } from "../../src/index.ts";
import { claudeLines, jsonLines } from "../support/claude-lines.ts";
import { openMemory } from "../support/open-memory.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

const CLAIM = "Staging has a read replica, so we must send reports to it.";
const project = "orchard";

async function recalled(memory: Hardwon, query = "staging read replica") {
  const { results } = await memory.recall({ query });
  return results.filter(({ text }) => /replica/.test(text));
}

function transcript(session_id: string) {
  const lines = claudeLines(session_id);
  const said = [lines.user(CLAIM), lines.user("Check the backups.")];
  const written = (...more: unknown[]) => [temporaryFolder({ "a.jsonl": jsonLines([...said, ...more]) })];
  return { lines, said, written };
}

describe("retract", () => {
  it("hides a memory, flags its lesson, and survives a new reading of the transcript", async () => {
    const memory = await openMemory({ project });
    const { lines, written } = transcript("s1");
    await memory.transcriptImport({ paths: written(), project });
    const lesson = await memory.lessonPropose({
      kind: "fact",
      title: "Replica",
      body: CLAIM,
      evidence: ["s1"],
    });
    expect(JSON.stringify(await memory.sessionSummarize({ session_id: "s1" }))).toContain("replica");
    const [hit] = (await recalled(memory)).filter(({ kind }) => kind === "episode");

    const { flagged } = await memory.retract({ id: hit?.id });
    await memory.transcriptImport({ paths: written(lines.user("And the logs.")), project });

    expect(flagged).toEqual([lesson.id]);
    expect((await memory.lessonGet({ id: lesson.id })).flags).toMatchObject([{ code: "evidence_lost" }]);
    expect(await recalled(memory)).toEqual([]);
    expect((await memory.recall({ query: "logs backups", kinds: ["episode"] })).results).toHaveLength(2);
    const stale = await memory.call("summary_get", { session_id: "s1" });
    expect(stale.needs_rebuild).toBe(true);
    expect(JSON.stringify([stale, await memory.sessionSummarize({ session_id: "s1" })])).not.toContain(
      "replica",
    );
    const log = await memory.auditLog({ id: hit?.id });
    expect(log).toMatchObject({ intact: true, events: [{ action: "retracted" }] });
    expect(JSON.stringify(log)).not.toContain("replica");
  });

  it("hides the sentence that states a fact along with it, so that the earlier value stands again", async () => {
    const memory = await openMemory({ project });
    await memory.retain({ text: "I live in Lisbon.", observation_date: "2024-01-01" });
    const { facts } = await memory.retain({ text: "I live in Oslo.", observation_date: "2025-01-01" });

    expect((await memory.retract({ id: facts[0]?.id })).retracted).toBe(2);

    const { results } = await memory.recall({ query: "where do I live, Oslo?" });
    expect(results).toMatchObject([{ text: "I live in Lisbon.", outdated: false }]);
    expect((await memory.retract({ id: facts[0]?.id })).retracted).toBe(0);
  });

  it("keeps a session out of learning, also when its trajectory is sent again", async () => {
    const memory = await openMemory({ project });
    const step = (command: string, output: string, ok: boolean) => ({
      tool: "shell",
      input: { command },
      output,
      ok,
    });
    const steps = [
      step("python report.py", "ModuleNotFoundError: No module named 'yaml'", false),
      step("pip install pyyaml", "Successfully installed pyyaml-6.0", true),
      step("python report.py", "done", true),
    ];
    const run = { session_id: "s1", task: "Make the report", steps, outcome: "succeeded" as const };
    const { id } = await memory.trajectoryRecord(run);
    await memory.trajectoryRecord({ ...run, session_id: "s2" });
    expect((await memory.memoryConsolidate({ dry_run: true })).created).not.toEqual([]);

    await memory.retract({ session_id: "s1" });

    expect((await memory.trajectoryRecord(run)).id).toBe(id);
    expect((await memory.memoryConsolidate({})).created).toEqual([]);
    expect((await memory.recall({ query: "report", session_id: "s1" })).results).toEqual([]);
  });

  it("refuses an empty call, an unknown id and an agent", async () => {
    const memory = await openMemory({ project });
    await expect(memory.retract({})).rejects.toMatchObject({ code: "invalid_input" });
    await expect(memory.retract({ id: "mem_unheard_of" })).rejects.toMatchObject({ code: "not_found" });
    const agent = await openMemory({ role: "agent" });
    await expect(agent.retract({ session_id: "s1" })).rejects.toMatchObject({ code: "forbidden" });
    await expect(agent.forget({ session_id: "s1" })).rejects.toMatchObject({ code: "forbidden" });
  });
});
