import { describe, expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { fails, recordSessions, type ScriptedStep, works } from "../../../test/support/record-sessions.ts";
import type { OpenOptions } from "../../index.ts";

const OVERWRITTEN = "error: Your local changes to the following files would be overwritten by merge";

function prepared(command: string, error: string, step: string): ScriptedStep[] {
  return [fails(command, error), works(step), works(command)];
}

function changed(command: string, error: string, fixed: string): ScriptedStep[] {
  return [fails(command, error), works(fixed)];
}

async function learn(session: ScriptedStep[], options: OpenOptions = {}) {
  const memory = await openMemory(options);
  await recordSessions(memory, [session, session]);
  const { created } = await memory.memoryConsolidate({});
  return { memory, created };
}

describe("a fix that two sessions made", () => {
  it.each([
    ["may discard work", prepared("git pull", OVERWRITTEN, "git checkout -- .")],
    ["may discard work", prepared("npm run migrate", "Error: table users already exists", "rm -rf data")],
    [
      "is not known to be harmless",
      changed("git commit -m save", "husky - pre-commit script failed (code 1)", "git commit -n -m save"),
    ],
    [
      "raises privileges",
      changed(
        "npm install",
        "npm error code EACCES\nnpm error EACCES: permission denied",
        "sudo npm install",
      ),
    ],
    [
      "stops processes",
      prepared("npm start", "Error: listen EADDRINUSE: address already in use :::3000", "pkill node"),
    ],
  ])("waits if it %s", async (reason, session) => {
    const { memory, created } = await learn(session);
    expect(created).toMatchObject([{ status: "candidate", next_step: expect.stringContaining(reason) }]);
    expect((await memory.reviewQueue({})).groups[0]?.waits_because).toContain(reason);
  });

  it.each([
    [
      "a code generator",
      prepared("npm run build", "Error: Cannot find module './routes.gen'", "npm run codegen"),
    ],
    ["a dropped flag", changed("jest --colour src", "error: unknown option '--colour'", "jest src")],
    [
      "another folder",
      changed("cargo build", "error: could not find `Cargo.toml` in `/app`", "cd engine && cargo build"),
    ],
    [
      "the project's runner",
      changed("pytest tests", "bash: pytest: command not found", "uv run pytest tests"),
    ],
  ])("releases itself if it is %s", async (_kind, session) => {
    expect((await learn(session)).created).toMatchObject([{ status: "canary", flags: [] }]);
  });

  it("is left out of what consolidating tells an agent", async () => {
    const session = prepared("git pull", OVERWRITTEN, "git checkout -- .");
    const { created } = await learn(session, { role: "agent" });
    expect(created).toHaveLength(1);
    expect(JSON.stringify(created)).not.toContain("checkout");
  });

  it("is named to no agent until it is approved, however often it recurs", async () => {
    const session = prepared("git pull", OVERWRITTEN, "git checkout -- .");
    const { memory, created } = await learn(session);
    await recordSessions(memory, [session, session]);
    await memory.memoryConsolidate({});
    const recall = () => memory.playbookRecall({ query: OVERWRITTEN, project: "shop" });

    const before = await recall();
    expect([before.applicable, before.pending.length]).toEqual([[], 1]);
    expect(JSON.stringify(before)).not.toContain("checkout");

    expect(await memory.lessonApprove({ id: `${created[0]?.id}` })).toMatchObject({ flags: [] });
    expect((await recall()).applicable[0]?.title).toContain("git checkout");
  });
});
