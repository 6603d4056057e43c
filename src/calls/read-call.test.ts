import { expect, test } from "vitest";
import { callOf } from "./invocation.ts";
import { readCall, readCommand } from "./read-call.ts";

const programsOf = (command) => readCommand(command).map(({ program }) => program);

test.each([
  "pytest -x",
  "python3.11 -u -m pytest -x",
  "env CI=1 timeout 30s .venv/bin/pytest -x",
  "sudo bash -lc 'poetry run pytest -x'",
])("%s is pytest", (command) => {
  expect(readCommand(command)).toMatchObject([{ program: "pytest", args: ["-x"] }]);
});

test("here-documents, quoted text and comments hold no commands", () => {
  expect(programsOf("cat <<'EOF' > run.sh\nnpm test\nEOF\ngit commit -m 'make; go' # cargo")).toEqual([
    "cat",
    "git",
  ]);
});

test("a status is hidden behind a pipe, `;` or `||`, and not behind `&&`", () => {
  const hidden = readCommand("a; b || true; c && d | e").filter((one) => one.hidden);
  expect(hidden.map(({ program }) => program)).toEqual(["a", "b", "true", "d"]);
});

test("an invocation carries the folder and the variables of the commands before it", () => {
  const invocation = readCommand('cd "my app" && export MODE=ci && make fw BOARD=rev2 > log').at(-1);
  const expected = {
    program: "make",
    args: ["fw"],
    folder: "my app",
    settings: { MODE: "ci", BOARD: "rev2" },
  };
  expect(invocation).toMatchObject(expected);
  expect(readCall(callOf(invocation)).at(-1)).toMatchObject(expected);
});

test("a shell call with no command runs nothing", () => {
  expect(readCall({ tool: "shell", input: { restart: true } })).toEqual([]);
});

test("an argument list may hold anything", () => {
  const input = { command: ["make", { toString: 1 }, 4] };
  expect(readCall({ tool: "shell", input })).toMatchObject([
    { program: "make", args: ['{"toString":1}', "4"] },
  ]);
});
