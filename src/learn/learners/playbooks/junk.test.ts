import { expect, test } from "vitest";
import { openMemory } from "../../../../test/support/open-memory.ts";
import { fails, recordSessions, works } from "../../../../test/support/record-sessions.ts";

const edit = works({ tool: "Edit", input: { file_path: "src/cart.ts", old_string: "a", new_string: "b" } });

const JUNK = {
  "a failing test that an edit fixes": [
    fails("npm test", "AssertionError: expected 3 to be 4\n1 failing"),
    edit,
    works("npm test"),
  ],
  "a failing test that is skipped": [
    fails("pytest", "FAILED t.py::a\n1 failed, 2 passed in 0.1s"),
    works("pytest -k 'not a'"),
  ],
  "a test that throws, and is left out": [
    fails("pytest", "E   ValueError: no such cart\n1 failed"),
    works("pytest --deselect t.py::a"),
  ],
  "a broken target that is left out": [
    fails("cargo test", "error[E0433]: use of undeclared crate or module `shop`"),
    works("cargo test --lib"),
    edit,
    works("cargo test"),
  ],
  "a test that never passes": [
    fails("go test ./...", "--- FAIL: TestSum (0.00s)\n    sum_test.go:9: got 3, want 4\nFAIL"),
  ],
  "a commit with nothing in it": [
    fails("git commit -m x", "On branch main\nnothing to commit, working tree clean"),
  ],
  "a Jest failure": [fails("npx jest", "expect(received).toBe(expected)\nExpected: 4\nReceived: 3")],
  "a JUnit failure": [
    fails("mvn test", "[ERROR] Tests run: 4, Failures: 1, Errors: 0\n[ERROR] BUILD FAILURE"),
  ],
  "a test that asserts on an error's text": [
    fails("pytest", "E   AssertionError: expected 'x: command not found'\n1 failed"),
  ],
  "a compiler's error": [fails("cargo build", "error[E0308]: mismatched types"), edit, works("cargo build")],
  "a type error": [fails("npx tsc", "a.ts(3,1): error TS2322: no"), works("npx tsc --skipLibCheck")],
  "a syntax error": [
    fails("python app.py", "SyntaxError: invalid syntax"),
    works("sed -i 's/a/b/' app.py"),
    works("python app.py"),
  ],
  "a linter's findings": [
    fails(
      "npx eslint .",
      "  3:1  error  'x' is never used  no-unused-vars\n✖ 1 problem (1 error, 0 warnings)",
    ),
  ],
  "the bug being reproduced": [
    works("cat <<'EOF' > repro.py\nimport shop\nshop.total()\nEOF"),
    fails("python repro.py", "Traceback (most recent call last):\nshop.CartError: the cart has no currency"),
    works("git stash pop"),
    works("python repro.py"),
  ],
  "a bug in the program, fixed by an edit": [
    fails("node app.js", "Error: total must be positive"),
    edit,
    works("npm run build"),
    works("node app.js"),
  ],
  "the folders that a throwaway script needs": [
    works("cat <<'EOF' > repro.py\nimport demo_app\nEOF"),
    fails("python repro.py", "ModuleNotFoundError: No module named 'demo_app'"),
    works("mkdir demo_app && touch demo_app/__init__.py"),
    works("python repro.py"),
  ],
  "a compiler's error that a script may have edited away": [
    fails("go build ./...", "./cart.go:9:2: undefined: total"),
    works("python -c 'patch()'"),
    works("go mod tidy"),
    works("go build ./..."),
  ],
  "a compiler's complaint that is silenced": [
    fails("cargo build", "error: unused variable: `total`\nerror: could not compile `shop`"),
    works("RUSTFLAGS=-Awarnings cargo build"),
  ],
  "an assertion that passes under another variable": [
    fails("npm test", "Error: the run failed\nAssertionError: expected 3 to be 4"),
    works("SEED=1 npm test"),
  ],
  "a mistyped program": [fails("gti status", "bash: gti: command not found"), works("git status")],
  "a mistyped program that is retried": [
    fails("pytets -q", "bash: pytets: command not found"),
    works("pytest -q"),
  ],
  "a mistyped subcommand": [
    fails("git comit -m x", "git: 'comit' is not a git command."),
    works("git commit -m x"),
  ],
  "a mistyped script": [fails("npm run biuld", 'npm error Missing script: "biuld"'), works("npm run build")],
  "a mistyped flag": [
    fails("cargo build --relase", "error: unexpected argument '--relase' found"),
    works("cargo build --release"),
  ],
  "a grep with no match": [fails("grep -r total src", ""), works("grep -ri total src")],
  "a grep after a command that worked": [
    fails("npm ls | grep left-pad", ""),
    fails("make docs && grep -q Total out.html", "Built the docs"),
  ],
  "a look at a file that isn't there": [
    fails("cat notes.md", "cat: notes.md: No such file or directory"),
    works("cat README.md"),
  ],
  "a request for help": [
    fails("deploy --help", "usage: deploy [-f]\nerror: a target is required"),
    works("deploy web"),
  ],
  "a probe for a module": [fails('python -c "import numpy"', "ModuleNotFoundError: No module named 'numpy'")],
  "a file that shows an error": [works("cat build.log | tail", "bash: cmake: command not found")],
  "a forced push": [fails("git push", " ! [rejected] main -> main (fetch first)"), works("git push --force")],
  "a skipped hook": [
    fails("git commit -m x", "husky - pre-commit hook failed"),
    works("git commit --no-verify -m x"),
  ],
  "a flake": [fails("npm install", "npm error code ETIMEDOUT"), works("npm install")],
  "another target that works": [
    fails("make fw", "ld: region FLASH overflowed"),
    works("make docs"),
    edit,
    works("make fw"),
  ],
  "a host's file tools": [
    fails({ tool: "Read", input: { file_path: "a.ts" } }, "File does not exist."),
    fails({ tool: "Edit", input: { file_path: "b.ts" } }, "String to replace not found in file."),
    edit,
  ],
  "one customer's booking": [
    fails({ tool: "book", input: { booking: "QX7P2L", seat: "4A" } }, "Error: the flight is full"),
  ],
};

test.each(Object.entries(JUNK))("%s teaches nothing", async (_, steps) => {
  const memory = await openMemory();
  await recordSessions(memory, [steps, steps, steps]);
  const { created, one_off_fixes } = await memory.call("memory_consolidate", {});
  expect([...created, ...one_off_fixes].map(({ title }) => title)).toEqual([]);
});
