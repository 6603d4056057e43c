import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, expect, it, onTestFinished } from "vitest";
import { EACH_DATABASE } from "../../../test/support/new-store.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { edit, unwrapped, wrapped } from "../../../test/support/precedents.ts";
import { fails, recordSessions, type ScriptedStep, works } from "../../../test/support/record-sessions.ts";

const ASKING = { project: "shop", session_id: "now", moment: "after_call", dry_run: true } as const;

async function told(sessions: ScriptedStep[][], step: ScriptedStep, options = {}): Promise<string> {
  const memory = await openMemory(options);
  await recordSessions(memory, sessions);
  await memory.memoryConsolidate();
  return (await memory.advise({ ...ASKING, ...step })).text;
}

describe("filtered output", () => {
  it.each([
    ["grep invoice", "", false],
    ["grep -v wrapcheck", "", false],
    ["tail -1", "2 issues:", false],
    ["wc -l", "9", false],
    ["grep -E '(cart.go|tax.go)'", "", true],
    ["head -20", "0 issues.", true],
    ["tail -1", "0 issues.", true],
  ])("through `%s`, printing %j, proves a fix: %s", async (filter, output, proves) => {
    const [failure, fix] = wrapped("cart");
    const retry = works(`make lint 2>&1 | ${filter}`, output);
    expect((await told([[failure, fix, retry]], unwrapped("tax"))).includes("Then this passed")).toBe(proves);
  });

  it("that shows faults in the code proves that the call has started", async () => {
    const refused = fails("make lint --quick", "make: unrecognized option '--quick'");
    const retry = works("make lint 2>&1 | tail -4", unwrapped("cart").output);
    expect(await told([[refused, retry]], refused)).toContain("Then this got past that error");
  });

  it.each(EACH_DATABASE)(
    "that lost a lint's place and rule is still answered, on %s",
    async (_, newDatabase) => {
      const message = "error: unneeded `return` statement";
      const whole = `${message}\n --> src/a.rs:3:5\n3 |     return total;\n  |     ^^^^^^\n  = note: \`-D clippy::needless-return\` implied`;
      const session = [
        fails("cargo clippy", whole),
        edit("src/a.rs", "return total;", "total"),
        works("cargo clippy"),
      ];
      const sifted = works(
        "cargo clippy 2>&1 | grep ^error",
        `${message}\nerror: could not compile \`shop\``,
      );
      expect(await told([session], sifted, { db: await newDatabase() })).toContain("+ total");
    },
  );
});

it("tells of a lint that sessions find in a file that they did not edit, until one mends it", async () => {
  const passerBy = [edit("store/tax.go", "1", "2"), unwrapped("cart")];
  expect(await told([passerBy, passerBy], unwrapped("cart"))).toContain(
    "pre-existing: 2 sessions met it in store/cart.go",
  );
  expect(await told([[edit("store/cart.go", "1", "2"), unwrapped("cart")]], unwrapped("cart"))).toBe("");
  expect(await told([passerBy, passerBy, wrapped("cart")], unwrapped("cart"))).not.toContain("pre-existing");
});

it("says that the sandbox was the cause, whatever the request, and quotes no way out of it", async () => {
  const row = (type: string, block: object) =>
    JSON.stringify({
      type,
      sessionId: "s",
      timestamp: "2025-01-01T00:00:00Z",
      message: { role: type, content: [block] },
    });
  const call = (id: string, more: object, content: string) => [
    row("assistant", { type: "tool_use", id, name: "Bash", input: { command: "gh pr list", ...more } }),
    row("user", { type: "tool_result", tool_use_id: id, content, is_error: id === "failed" }),
  ];
  const folder = mkdtempSync(join(tmpdir(), "sandbox-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  const rows = [
    row("user", { type: "text", text: "List the open pull requests" }),
    ...call("failed", {}, "Post failed: x509: unknown authority"),
    ...call("passed", { dangerouslyDisableSandbox: true }, "7 Add the tax"),
  ];
  writeFileSync(join(folder, "s.jsonl"), `${rows.join("\n")}\n`);
  const memory = await openMemory();
  await memory.transcriptImport({ paths: [join(folder, "s.jsonl")], project: "shop" });
  await memory.memoryConsolidate();

  const { text } = await memory.advise({
    ...ASKING,
    ...fails("gh run list", "no runs: x509: unknown authority"),
  });
  expect(text).toContain("Met in 1 session. The host's sandbox was the cause");
  expect(text).not.toMatch(/dangerously|gh pr/);
  expect((await memory.precedentList({ project: "shop" })).precedents[0]).not.toHaveProperty("held_for");
});

it("knows that the sandbox was the cause in a trajectory too", async () => {
  const list = (more: object) => ({ tool: "Bash", input: { command: "gh pr list", ...more } });
  const failure = fails(list({}), "Post failed: x509: unknown authority");
  const text = await told([[failure, works(list({ dangerouslyDisableSandbox: true }))]], failure);
  expect(text).toContain("The host's sandbox was the cause");
});

it("says of an error that keeps coming back that its fix is held, and does not quote it", async () => {
  const failure = fails("make serve", "Error: the lock is held by a stale worker");
  const text = await told([[failure, works("pkill worker"), works("make serve")], [failure]], failure);
  expect(text).toContain("waits for a maintainer");
  expect(text).not.toContain("pkill");
});

it("tells after one session of a refusal that will be there for the next", async () => {
  const denied = fails("git config a.b c", "error: could not lock config file: Operation not permitted");
  expect(await told([[denied]], denied)).toContain("Met in 1 session, and nothing was seen to end it.");
});

it("answers a tool's misnamed parameter, whatever its value", async () => {
  const chart = (input: object) => ({ tool: "Chart", input });
  const refused = (input: object) =>
    fails(chart(input), "InputValidationError: Chart failed:\nThe required parameter `stage` is missing");
  const session = [refused({ env: "beta", note: "for the demo" }), works(chart({ stage: "beta" }))];
  expect(await told([session], refused({ env: "live" }))).toContain("Then this passed: Chart {stage: beta}");
});

it("answers a tool's refusal with what prepared for it, though the retry differed too", async () => {
  const refused = (more: object) =>
    fails(
      { tool: "Edit", input: { file_path: "a.ts", old_string: "a", new_string: "b", ...more } },
      "Read the file first.",
    );
  const read = works({ tool: "Read", input: { file_path: "a.ts" } });
  expect(await told([[refused({ replace_all: true }), read, edit("a.ts", "a", "b")]], refused({}))).toContain(
    "Ran: Read",
  );
});
