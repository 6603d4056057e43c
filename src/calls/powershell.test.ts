import { expect, test } from "vitest";
import { callOf, classifyError, harmOf, readCall, readCommand, roleOf } from "./index.ts";

const raw = String.raw;
const harm = (command) => harmOf({ tool: "shell", input: { command } })?.kind;
const meaning = (command) =>
  readCommand(command).map(({ program, args, settings, folder }) => ({ program, args, settings, folder }));

test.each([
  [
    raw`.\.venv\Scripts\python.exe -m pytest tests\test_cart.py`,
    ".venv/bin/python -m pytest tests/test_cart.py",
  ],
  [raw`venv\Scripts\pytest -q`, "venv/bin/pytest -q"],
  [raw`& "C:\Program Files\nodejs\npm.cmd" test`, "npm test"],
  [raw`cd packages\web; .\gradlew.bat build`, "cd packages/web; ./gradlew build"],
  [raw`$env:NODE_ENV = "test"; npm test`, "export NODE_ENV=test; npm test"],
  ["cargo test `\n  --locked", "cargo test --locked"],
])("%s means %s", (windows, posix) => {
  expect(meaning(windows)).toEqual(meaning(posix));
});

test.each([raw`.\.venv\Scripts\python.exe -m pytest`, raw`$env:CI = "1"; & "C:\My Tools\tsc.cmd" -p .\web`])(
  "%s is quoted as it was written",
  (command) => expect(callOf(readCommand(command).at(-1)).input).toEqual({ command }),
);

test("a POSIX shell's escapes stay escapes", () => {
  const [find, grep] = readCommand(raw`find my\ app -exec rm {} \; && grep '.\w' a\.b "$env:x" & wait`);
  expect([find.args, grep.args]).toEqual([
    ["my app", "-exec", "rm", "{}", ";"],
    [raw`.\w`, "a.b", "$env:x"],
  ]);
});

test("cmdlets look, edit and arrange as their POSIX kin do", () => {
  const command = raw`Get-Content a.txt 2>$null | Select-String x; Set-Content b.txt y; .\.venv\Scripts\Activate.ps1`;
  expect(readCall({ tool: "PowerShell", input: { command } }).map(roleOf)).toEqual([
    ...["looks", "looks", "edits", "arranges"],
  ]);
});

test("harm is judged by where a Windows path leads", () => {
  expect(harm(raw`.\.venv\Scripts\Activate.ps1; .\.venv\Scripts\python.exe -m pytest`)).toBeUndefined();
  expect(harm(raw`cat ..\..\other\notes.txt`)).toBe(harm("cat ../../other/notes.txt"));
  for (const command of [
    raw`echo .\a; r\m -rf data`,
    raw`Remove-Item -Recurse .\data`,
    "$env:PATH = 'x'; npm test",
  ])
    expect(harm(command), command).toBeDefined();
});

test.each([
  ["pnpm: The term 'pnpm' is not recognized as a name of a cmdlet, function, script file", "missing_tool"],
  ["pnpm : The term 'pnpm' is not recognized as the name of a cmdlet, function, script file", "missing_tool"],
  [raw`Get-Content: Cannot find path 'C:\shop\a.txt' because it does not exist.`, "missing_file"],
  ["Get-ChildItem: A parameter cannot be found that matches parameter name 'la'.", "usage"],
])("%s is a known error", (line, cause) => {
  expect(classifyError(line).known()).toMatchObject([{ cause }]);
});
