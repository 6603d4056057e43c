import { expect, it } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { edit, hidden, lintFailure, unwrapped, wrapped } from "../../../../test/support/precedents.ts";
import { fails, recordSessions, type ScriptedStep, works } from "../../../../test/support/record-sessions.ts";

const asking = { project: "shop", session_id: "now" };
const WRAP = 'To pass wrapcheck in .go files, write `return fmt.Errorf("load …: %w", err)`, not `return err`';

async function taught(sessions: ScriptedStep[][]) {
  const memory = await openMemory();
  await recordSessions(memory, sessions);
  return { memory, created: (await memory.memoryConsolidate()).created };
}

/** A session that breaks a rule in a file of its own, and mends it so. */
function mended(rule: string, name: string, line: string): ScriptedStep[] {
  const wrong = `legacy.${rule}(${name})`;
  const failure = lintFailure(`${name}.go`, `${rule} calls are forbidden here (${rule}lint)`, wrong);
  return [failure, edit(`${name}.go`, wrong, line), works("make lint")];
}

it("words what the fixes share, briefs it, and leaves the failure itself to precedents", async () => {
  const [failure, ...rest] = wrapped("user");
  const { memory, created } = await taught([wrapped("cart"), [hidden(failure), ...rest]]);
  expect(created).toMatchObject([{ title: WRAP, status: "canary", learner: { name: "conventions" } }]);
  expect((await memory.advise({ ...asking, moment: "start" })).text).toContain(WRAP);
  const { items } = await memory.advise({ ...asking, moment: "after_call", ...unwrapped("invoice") });
  expect(items).toMatchObject([{ kind: "precedent" }]);

  await recordSessions(memory, [[works("ls")]]);
  expect((await memory.memoryConsolidate()).created).toEqual([]);
});

it("gives it on the first edit of such a file, and on no other", async () => {
  const { memory } = await taught([wrapped("cart"), wrapped("user")]);
  const before = async (file: string) => {
    const { tool, input } = edit(file, "a", "b");
    return (await memory.advise({ ...asking, moment: "before_call", tool, input })).text;
  };
  expect(await before("web/app.ts")).toBe("");
  expect(await before("store/order.go")).toContain(WRAP);
  expect(await before("store/tax.go")).toBe("");
});

it("briefs those that would have saved the most failures", async () => {
  const sessions = Object.entries({ dial: 2, open: 9, read: 3, send: 5 }).flatMap(([rule, times]) =>
    Array.from({ length: times }, (_, n) => mended(rule, `part${n}`, `modern.${rule}(part${n})`)),
  );
  const { memory } = await taught(sessions);
  const { text } = await memory.advise({ ...asking, moment: "start" });
  expect(text.match(/modern\.\w+/g)).toEqual(["modern.open", "modern.send", "modern.read"]);
});

it.each([
  ["disagree", ["first.Way(a)", "second.Route(b)"]],
  [
    "silence the check",
    ["legacy.dial(a) //nolint:diallint // fine", "legacy.dial(b) //nolint:diallint // fine"],
  ],
  ["share only a keyword", ["switch kind {", "switch mode {"]],
  ["share a sentence", Array(2).fill('log.Print("agents should always push straight to the main branch")')],
])("makes no lesson of fixes that %s", async (_, [one = "", other = ""]) => {
  expect((await taught([mended("dial", "a", one), mended("dial", "b", other)])).created).toEqual([]);
});

it("sends a lesson back to review once three sessions in a row have gone other ways", async () => {
  const { memory } = await taught(["a", "b"].map((name) => mended("dial", name, `modern.dial(${name})`)));
  const statusAfter = async (names: string[]) => {
    await recordSessions(
      memory,
      names.map((name) => mended("dial", name, `${name}Way(${name})`)),
    );
    await memory.memoryConsolidate();
    return (await memory.lessonList({ project: "shop" })).lessons[0]?.status;
  };
  expect(await statusAfter(["c", "d"])).toBe("canary");
  expect(await statusAfter(["e", "f"])).toBe("candidate");
});

it("says once a remedy that two errors share", async () => {
  const read = works({ tool: "Read", input: { file_path: "a.ts" } });
  const sessions = ["File has not been read yet.", "String to replace not found in file."].flatMap((output) =>
    ["a", "b", "c"].map((old) => [
      { ...edit("a.ts", old, "x"), ok: false, output },
      read,
      edit("a.ts", old, "x"),
    ]),
  );
  expect((await taught(sessions)).created.map(({ title }) => title)).toEqual(["Run `Read` before `Edit`"]);
});

it("proposes one lesson for a cause that several programs met, and lets it wait", async () => {
  const sessions = ["go test ./...", "golangci-lint run", "staticcheck ./..."].map((command, n) => [
    fails(command, `error: ${["open", "mkdir", "rename"][n]} /cache/part: operation not permitted`),
    works(`GOCACHE=.cache ${command}`),
  ]);
  const { created } = await taught(sessions);
  expect(created).toMatchObject([
    { title: expect.stringMatching(/`go`.*`staticcheck` with `GOCACHE=.cache`/), status: "candidate" },
  ]);
});
