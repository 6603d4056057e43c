import { describe, expect, it } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { edit } from "../../../test/support/precedents.ts";
import { fails, recordSessions, type ScriptedStep, works } from "../../../test/support/record-sessions.ts";

/** What an agent is told when it meets `failure`, after one session took these steps. */
async function told(steps: ScriptedStep[], failure = steps[0]): Promise<string> {
  const memory = await openMemory({ project: "shop" });
  await recordSessions(memory, [steps]);
  await memory.memoryConsolidate();
  return (await memory.advise({ session_id: "now", moment: "after_call", ...failure })).text;
}

const UNTYPED = "src/cart.py:1: error: Function is missing a type annotation  [no-untyped-def]";
const typed = edit("src/cart.py", "def total(xs):", "def total(xs: list[int]) -> int:");

describe("an edit is proved", () => {
  it.each([
    ["mypy src", "", "mypy src/cart.py", ""],
    ["zonk src", "", "zonk src/cart.py", ""],
    ["pnpm typecheck", "", "uv run --package api mypy .", ""],
    ["mypy src", "", "make check", ""],
    ["mypy src", "", "make gate", "mypy src\nSuccess"],
    ["make gate", "ruff check .\nmypy src\n", "mypy .", ""],
    ["just ci", "", "pyright", ""],
  ])("after `%s` (%j) by `%s`", async (command, echo, retry, output) => {
    const steps = [fails(command, echo + UNTYPED), typed, { ...works(retry), output }];
    expect(await told(steps)).toContain("+ def total(xs: list[int])");
  });

  it.each([
    ["mypy src", "", "ruff check ."],
    ["make check", "ruff check .\nmypy src\n", "ruff check ."],
    ["mypy src", "", "git commit -m done"],
    ["mypy src", "", "npm ci"],
  ])("after `%s` (%j) not by `%s`", async (command, echo, retry) => {
    expect(await told([fails(command, echo + UNTYPED), typed, works(retry)])).toBe("");
  });

  it("by a call that is left unquoted if too little is known of it, but not by one that switches a check off", async () => {
    const failure = fails("mypy src", UNTYPED);
    const text = await told([failure, typed, works("mypy src && zonk --all")]);
    expect(text).toContain("+ def total");
    expect(text).not.toContain("zonk");
    expect(await told([failure, typed, works("mypy src --disable-error-code no-untyped-def")])).toBe("");
  });

  it("for a test by a run of its folder, and not of another", async () => {
    const failure = fails(
      "pytest tests/unit/test_cart.py",
      "FAILED tests/unit/test_cart.py::test_sum - assert 1 == 2",
    );
    const fix = edit("tests/unit/test_cart.py", "== 1", "== 2");
    expect(await told([failure, fix, works("pytest tests/unit -q")])).toContain("+ == 2");
    expect(await told([failure, fix, works("pytest tests/web -q")])).not.toContain("+ == 2");
  });
});

describe("the mending edit is found", () => {
  it("by its line's number, in a reading of the file", async () => {
    const rows = "src/a.ts\n  2:9  error  Forbidden assertion  no-bang\n  7:3  error  Use braces  curly";
    const read = {
      ...works({ tool: "Read", input: { file_path: "src/a.ts", offset: 2 } }),
      output: "  2→  const n = xs[0]!;",
    };
    const edits = [
      edit("src/a.ts", "if (a) b()", "if (a) { b() }"),
      edit("src/a.ts", "xs[0]!", "xs[0] ?? 0"),
    ];
    const text = await told([fails("eslint src", rows), read, ...edits, works("eslint src")]);
    expect(text).toMatch(/no-bang\nEdited src\/a.ts:\n- xs\[0\]!\n\+ xs\[0\] \?\? 0\nThen/);
    expect(text).not.toContain("const n");
  });

  it("in a file that the shell writes anew and runs", async () => {
    const script = (line: string) => `cat > try.py <<'EOF'\nimport shop\n${line}\nEOF\npython try.py`;
    const trace =
      'Traceback (most recent call last):\n  File "try.py", line 2, in <module>\nRuntimeError: no ledger is open';
    const steps = [fails(script("shop.total()"), trace), works(script("shop.open().total()"))];
    expect(await told(steps)).toContain("+ shop.open().total()");
  });
});

it("answers a message about another name, unless only the name was wrong", async () => {
  const thrown = (message: string) => fails("node a.js", `${message}\n    at run (a.js:3:7)`);
  const steps = (message: string) => [
    thrown(message),
    edit("a.js", "run()", "await ready(); run()"),
    works("node a.js"),
  ];
  const early = (name: string) => `ReferenceError: Cannot access '${name}' before initialization`;
  const absent = (name: string) => `TypeError: the cart has no method '${name}'`;
  expect(await told(steps(early("cart")), thrown(early("tax")))).toContain("await ready()");
  expect(await told(steps(absent("sum")), thrown(absent("add")))).toBe("");
});

it("answers a project's own check, which fails in words of its own", async () => {
  const check = (file: string) =>
    fails(
      "./scripts/check-headers.sh",
      `Reading all the files\nScanned src/\n✗ ${file} lacks a header\nDone in 1s`,
    );
  const steps = [
    check("src/a.py"),
    edit("src/a.py", "x = 1", "HEADER\nx = 1"),
    works("./scripts/check-headers.sh"),
  ];
  expect(await told(steps, check("src/b.py"))).toContain("+ HEADER");
});

it("answers a hook that refused a commit's message with the subject that it took", async () => {
  const commit = (subject: string) => `git commit -m "$(cat <<'EOF'\n${subject}\n\nWhy.\nEOF\n)"`;
  const refused = (subject: string) =>
    fails(
      commit(subject),
      `-----\nYou wrote: ${subject}\nSubjects here start with their kind.\nSee the guide\n-----`,
    );
  expect(await told([refused("Add carts"), works(commit("feat: add carts"))], refused("Fix tax"))).toContain(
    'Then this passed: git commit -m "feat: add carts …"',
  );
});

it("takes the one edit between a hook's refusal and its consent for the fix, but not where a service was down", async () => {
  const commit = "git commit -m carts";
  const steps = (said: string) => [
    fails(commit, said),
    edit("NEWS.md", "Next", "Next\n- Carts"),
    works(commit),
  ];
  expect(await told(steps("error: this change has no entry yet"))).toContain("+ - Carts");
  expect(await told(steps("error: the signing service is unavailable"))).toBe("");
});

it("keeps an edit whose retry dropped an option, and answers a compiler that names no code", async () => {
  const constant = (name: string) =>
    fails(
      "bun build a.ts --fail-fast",
      `error: Cannot assign to "${name}" because it is a constant\n    at a.ts:2:1`,
    );
  const steps = [constant("n"), edit("a.ts", "const n", "let n"), works("bun build a.ts")];
  expect(await told(steps, constant("total"))).toContain("+ let n");
});

it("gives a generator as the remedy for its own check", async () => {
  const stale = (command: string) => fails(command, "error: The lockfile needs to be updated");
  expect(await told([stale("uv lock --check"), works("uv lock")], stale("uv sync --locked"))).toContain(
    "Then this passed: uv lock",
  );
});

it("tells of a test that was left failing, and of one that passed when it was only run again", async () => {
  const failure = fails("pytest", "FAILED tests/test_a.py::test_sum - assert 1 == 2");
  const left = await told([failure, edit("tests/test_a.py", "a", "b"), failure]);
  expect(left).toContain("nothing was seen to end it");
  expect(left).not.toContain("Tried in vain");
  expect(await told([failure, works("pytest")])).toContain("with no recorded change");
  expect(await told([failure, works({ tool: "Task", input: { prompt: "Mend it" } }), works("pytest")])).toBe(
    "",
  );
});

it("tells of a dead end without the tries that may do harm", async () => {
  const failure = fails("npm test", "Error: the fixtures are locked");
  const text = await told([failure, works("rm -rf data"), failure]);
  expect(text).toContain("nothing was seen to end it");
  expect(text).not.toContain("rm -rf");
});

it("answers a server's tool with the look that it needed first", async () => {
  const reload = { tool: "mcp__web__reload", input: {} };
  const steps = [
    fails(reload, "Error: no page is selected"),
    works({ tool: "mcp__web__list_pages", input: {} }),
    works(reload),
  ];
  expect(await told(steps)).toContain("Ran: mcp__web__list_pages");
});
