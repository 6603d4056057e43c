import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";

const ERROR = "Error: Cannot find module './generated/client'";
const environment = { os: "linux" };

type Ran = [command: string, exit_code: number | undefined, output?: string];

/** A released playbook, and sessions that are shown it and then run commands, each recorded as a hook would. */
async function withPlaybook() {
  const memory = await openMemory({ project: "shop" });
  const { id } = await memory.playbookSave({
    ...{
      title: "Generate the client first",
      symptom: ERROR,
      steps: ["Run `npm run generate`.", "Run `npm test` again."],
    },
    preconditions: { must: ["os = linux"], must_not: [], typical_env: environment },
  });
  await memory.lessonApprove({ id });
  const ask = async (session_id: string, about: "failure" | "context" = "failure") =>
    (
      await memory.advise({
        session_id,
        environment,
        ...{ listener: { told: [] }, dry_run: true },
        ...(about === "failure"
          ? { moment: "after_call", tool: "shell", input: { command: "npm test" }, output: ERROR, ok: false }
          : { moment: "start" }),
      })
    ).guidance;

  async function play(session_id: string, calls: Ran[], about?: "context") {
    const at = (index: number) => new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString();
    const deliveries = (await ask(session_id, about)).map(({ text, ...rest }) => ({
      ...rest,
      receipt: `rcp_${session_id}`,
      at: at(0),
    }));
    for (const [index, [command, exit_code, output = ""]] of calls.entries()) {
      const step = {
        type: "step",
        key: `toolu_01Xq7Lm9Zr4Tw8Vb2Nc6Hd${index}-${session_id}`,
        at: at(index),
        tool: "shell",
        input: { command },
        output,
      } as const;
      const ok = exit_code === undefined ? output === "" : exit_code === 0;
      const events = [{ ...step, ok, ...(exit_code !== undefined && { exit_code }) }];
      for (const _repeat of [1, 2])
        await memory.call("session_record", { session_id, source: "test", events, deliveries });
    }
    return memory.lessonGet({ id });
  }
  return { memory, ask, play };
}

const FAILS: Ran = ["npm test", 1, ERROR];
const PREPARES: Ran = ["npm run generate", 0];
const PASSES: Ran = ["npm test", 0];

test.each<[string, Ran[], object]>([
  ["followed, and the call then works", [FAILS, PREPARES, PASSES], { uses: 1, success_rate: 1 }],
  ["followed, and the error is back", [FAILS, PREPARES, FAILS], { uses: 1, success_rate: 0 }],
  ["only retried, though the call is its last step", [FAILS, FAILS, PASSES], { uses: 0 }],
  [
    "followed into an outage",
    [FAILS, ["npm run generate", 1, "getaddrinfo ENOTFOUND schemas.example.com"]],
    { uses: 0 },
  ],
  [
    "followed, with another failure later",
    [FAILS, PREPARES, PASSES, ["cargo build", 1, "sh: cargo: command not found"]],
    { uses: 1, success_rate: 1 },
  ],
])("a playbook that is %s", async (_name, calls, standing) => {
  expect(await (await withPlaybook()).play("s", calls)).toMatchObject(standing);
});

test("five sessions' exit codes promote a canary, and results read from output alone never do", async () => {
  const { play } = await withPlaybook();
  const inferred: Ran[] = [
    ["npm test", undefined, ERROR],
    ["npm run generate", undefined],
  ];
  for (const index of [1, 2, 3, 4, 5])
    expect(await play(`inferred-${index}`, inferred)).toMatchObject({ status: "canary", uses: index });
  for (const index of [1, 2, 3, 4]) await play(`seen-${index}`, [FAILS, PREPARES, PASSES]);
  expect(await play("seen-5", [FAILS, PREPARES, PASSES])).toMatchObject({ status: "active", proven: true });
});

test("a playbook that deviated twice is withheld from that session alone", async () => {
  const { play, ask } = await withPlaybook();
  await play("once", [FAILS, PREPARES, FAILS]);
  await play("twice", [FAILS, PREPARES, FAILS, PREPARES, FAILS]);
  expect((await ask("once"))[0]?.items).toHaveLength(1);
  expect((await ask("twice"))[0]?.items).toEqual([]);
});

test("briefings that a session never acts on don't use up a canary, and one that it acts on counts", async () => {
  const { play } = await withPlaybook();
  for (let index = 0; index < 25; index++) await play(`idle-${index}`, [["git status", 0]], "context");
  expect(await play("busy", [PREPARES, PASSES], "context")).toMatchObject({ status: "canary", uses: 1 });
});
