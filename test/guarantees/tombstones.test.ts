import { describe, expect, it } from "vitest";
import type { Hardwon } from "../../src/index.ts";
import { claudeLines, jsonLines } from "../support/claude-lines.ts";
import { openMemory } from "../support/open-memory.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

const CLAIM = "Staging has a read replica.";

const texts = async (memory: Hardwon) =>
  (await memory.recall({ query: "staging replica backups" })).results.map(({ text }) => text);
const importing = (memory: Hardwon, records: unknown[]) =>
  memory.transcriptImport({ paths: [temporaryFolder({ "a.jsonl": jsonLines(records) })] });
const codes = ({ warnings = [] }: { warnings?: { code: string }[] }) => warnings.map(({ code }) => code);

describe("a tombstone", () => {
  const lines = claudeLines("s1");
  const [claim, later] = [lines.user(CLAIM), lines.user("Check the backups.")];

  it("keeps an erased session out, from a copied and longer file too, and says so", async () => {
    const memory = await openMemory();
    await importing(memory, [claim]);
    await memory.forget({ session_id: "s1", dry_run: false });

    expect(codes(await importing(memory, [claim, later]))).toContain("erased");
    expect(await texts(memory)).toEqual([]);
    expect((await memory.projectList({})).projects).toEqual([]);
  });

  it("keeps out a chat that has no id of its own", async () => {
    const memory = await openMemory();
    const messages = [
      { role: "user", content: CLAIM },
      { role: "assistant", content: "Then the backups can read from it." },
    ];
    const chat = (name: string) => ({ paths: [temporaryFolder({ [name]: JSON.stringify({ messages }) })] });
    expect((await memory.transcriptImport({ ...chat("a.json"), user_id: "alice" })).runs).toBe(1);
    await memory.forget({ user_id: "alice", dry_run: false });

    expect((await memory.transcriptImport(chat("renamed.json"))).runs).toBe(0);
  });

  it.each(["retract", "forget"] as const)(
    "keeps one message out after %s, from a resumed session too",
    async (how) => {
      const memory = await openMemory();
      await importing(memory, [claim]);
      const id = (await memory.recall({ query: CLAIM, kinds: ["episode"] })).results[0]?.id;
      await (how === "retract" ? memory.retract({ id }) : memory.forget({ id, dry_run: false }));

      expect(codes(await importing(memory, [claim, later]))).toContain("retracted");
      await importing(
        memory,
        [claim, later].map((line) => ({ ...line, sessionId: "s2" })),
      );

      expect(await texts(memory)).toEqual(["Check the backups."]);
    },
  );

  it.each([{ session_id: "s1" }, { observation_date: "2025-03-04" }])(
    "keeps a retracted write with %j from being replayed, until it is forgotten",
    async (occasion) => {
      const memory = await openMemory();
      const write = { ...occasion, user_id: "alice", text: CLAIM };
      await memory.retract({ id: (await memory.retain(write)).memories[0]?.id });

      expect(codes(await memory.retain(write))).toContain("retracted");
      expect(await texts(memory)).toEqual([]);
      expect((await memory.retain({ ...write, user_id: "bob" })).memories).toHaveLength(1);
      await memory.forget({ user_id: "alice", dry_run: false });
      expect((await memory.retain(write)).memories).toHaveLength(1);
    },
  );

  it("lets a retracted statement be made on another occasion", async () => {
    const memory = await openMemory();
    await memory.retract({ id: (await memory.retain({ text: CLAIM })).memories[0]?.id });
    await memory.retain({ text: CLAIM });
    expect(await texts(memory)).toEqual([CLAIM]);
  });
});
