import { expect, it } from "vitest";
import { diagnosticsOf } from "./diagnostics.ts";

const keysOf = (command: string, output: string, ok: boolean): string[] =>
  diagnosticsOf({ tool: "shell", input: { command }, output, ok }).map(({ key }) => key);

/** A command, what it prints, and the key of its first diagnostic. */
const OUTPUTS: [string, string, string][] = [
  ["golangci-lint run", "[lint] a.go:3:7: G304: Potential file inclusion via variable (gosec)", "G304"],
  [
    "go build ./...",
    "# shop\n./a.go:3:7: undefined: total\n./a.go:9:1: too many errors",
    "says undefined total",
  ],
  ["npx tsc", "src/a.ts(3,7): error TS2345: Argument of type 'string' is not assignable.", "TS2345"],
  ["npx tsc --pretty", "src/a.ts:3:7 - error TS2532: Object is possibly 'undefined'.", "TS2532"],
  [
    "npx eslint .",
    "/shop/a.ts\n  3:7  error  'x' is never used  @typescript-eslint/no-unused-vars\n\n✖ 1 problem",
    "@typescript-eslint/no-unused-vars",
  ],
  [
    "npx biome check",
    "a.ts:3:7 lint/style/useConst  FIXABLE  ━━━━━━\n\n  × This let is only assigned once.",
    "lint/style/useConst",
  ],
  [
    "npx oxlint",
    "  × eslint(no-debugger): `debugger` statement is not allowed\n   ╭─[a.ts:3:7]",
    "eslint(no-debugger)",
  ],
  ["ruff check .", "a.py:3:8: F401 [*] `os` imported but unused\nFound 1 error.", "F401"],
  ["ruff check .", "E501 Line too long (120 > 88)\n --> a.py:3:89\n  |", "E501"],
  [
    "mypy .",
    "a.py:3: error: Function is missing a return type annotation  [no-untyped-def]",
    "no-untyped-def",
  ],
  [
    "pyright",
    '  /shop/a.py:3:7 - error: "x" is not defined (reportUndefinedVariable)',
    "reportUndefinedVariable",
  ],
  ["pylint shop", "shop/a.py:3:0: C0114: Missing module docstring (missing-module-docstring)", "C0114"],
  [
    "pytest",
    "E   KeyError: 'total'\nFAILED tests/test_a.py::test_sum - KeyError: 'total'",
    "says keyerror total",
  ],
  [
    "cargo build",
    "error[E0502]: cannot borrow `a` as mutable\n --> src/a.rs:3:7\nerror: could not compile `shop`",
    "E0502",
  ],
  [
    "cargo clippy",
    "error: unneeded `return` statement\n --> src/a.rs:3:7\n  = help: visit https://example.com/index.html#needless_return",
    "needless_return",
  ],
  [
    "./gradlew build",
    "/shop/A.java:3: error: cannot find symbol\n  total();\n  ^\nBUILD FAILED in 2s",
    "says cannot find symbol",
  ],
  [
    "./gradlew build",
    "e: file:///shop/A.kt:3:7 Unresolved reference: total",
    "says unresolved reference total",
  ],
  [
    "mvn verify",
    "[ERROR] /shop/A.java:[3,7] incompatible types\n[ERROR] BUILD FAILURE",
    "says incompatible types",
  ],
  ["mvn verify", "[ERROR] /shop/A.java:3:7: Missing a Javadoc comment. [JavadocMethod]", "JavadocMethod"],
  [
    "bundle exec rubocop",
    "a.rb:3:7: C: [Correctable] Style/GuardClause: Use a guard clause.\n1 offense detected",
    "Style/GuardClause",
  ],
  [
    "php a.php",
    "PHP Fatal error:  Cannot redeclare total() in /shop/a.php on line 3",
    "says cannot redeclare total",
  ],
  [
    "vendor/bin/phpstan",
    " Line   src/A.php\n 12     Method has no return type.\n        🪪  missingType.return",
    "missingType.return",
  ],
  ["make", "a.c:3:7: error: unused variable 'x' [-Werror=unused-variable]", "unused-variable"],
  [
    "dotnet build",
    "/shop/A.cs(3,7): error CS8602: Dereference of a possibly null reference. [/shop/A.csproj]",
    "CS8602",
  ],
  [
    "swiftlint",
    "/shop/A.swift:3:7: error: Force Cast Violation: Force casts should be avoided (force_cast)",
    "force_cast",
  ],
  [
    "mix compile",
    'error: undefined variable "total"\n│\n3 │ total\n└─ lib/a.ex:3:7: A.sum/0',
    "says undefined variable total",
  ],
  [
    "shellcheck a.sh",
    "In a.sh line 3:\necho $x\n     ^-- SC2086 (info): Double quote to prevent globbing.",
    "SC2086",
  ],
];

it.each(OUTPUTS)("reads `%s` by its code or its wording", (command, output, key) => {
  expect(keysOf(command, output, false)[0]).toBe(key);
});

it.each(OUTPUTS)("reads `%s` behind a pipe", (command, output, key) => {
  expect(keysOf(`${command} 2>&1 | tail -20`, output, true)[0]).toBe(key);
});

it("takes a merge's conflicts for work to do, and not for a failure", () => {
  expect(
    keysOf("git merge main", "CONFLICT (content): Merge conflict in a.go\nAutomatic merge failed", false),
  ).toEqual([]);
});

it.each([
  ["grep -rn error src", "src/a.go:3:7: error: not a diagnostic"],
  ["cat build.log", "src/a.ts(3,7): error TS2345: Argument of type 'string' is not assignable."],
  ["cat notes.txt | head", "Error: Cannot find module './client'"],
  ["cargo build", "warning: unused import: `std::io`\n --> src/a.rs:3:7\nFinished dev profile"],
  ["go test -v ./...", "a_test.go:3: connecting to the fixture\nok  shop 0.1s"],
])("finds nothing in `%s`, which worked", (command, output) => {
  expect(keysOf(command, output, true)).toEqual([]);
});
