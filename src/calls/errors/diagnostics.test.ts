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
  [
    "terraform validate",
    "╷\n│ Error: Missing required provider\n│ \n│   on main.tf line 2:\n│    2:   a = 1\n╵",
    "says missing required provider",
  ],
  [
    "cmake -B build",
    "CMake Error at CMakeLists.txt:5 (add_executable):\n  No SOURCES given to target: shop",
    "says no sources given to target",
  ],
  ["sqlfluff lint", "== [a.sql] FAIL\nL:   1 | P:  25 | AL01 | Implicit aliasing of table.", "AL01"],
  [
    "python manage.py check",
    "ERRORS:\nshop.Cart.fee: (fields.E130) It must define its places.",
    "fields.E130",
  ],
  [
    "npm run build",
    '✘ [ERROR] No loader is configured for ".png" files\n    a.js:2:7:\n1 error',
    "says no loader is configured for files",
  ],
  [
    "javac -Werror A.java",
    "A.java:3: warning: [rawtypes] found raw type: Set\nerror: warnings found and -Werror specified\n1 error",
    "rawtypes",
  ],
  [
    "mix compile --warnings-as-errors",
    'warning: variable "a" is unused\n│\n└─ lib/a.ex:2:18: A.f/2\nCompilation failed due to warnings',
    "says variable a is unused",
  ],
  [
    "python a.py",
    'Traceback (most recent call last):\n  File "a.py", line 2\nshop.Cart.DoesNotExist: no cart matches this query',
    "says doesnotexist no cart matches this query",
  ],
  [
    "node --test",
    "TAP version 13\n# TypeError [ERR_BAD_IMPORT]: it needs a type\nnot ok 1 - a.test.js",
    "ERR_BAD_IMPORT",
  ],
  ["ruff format --check", "1 file would be reformatted", "unformatted"],
  [
    "pytest",
    "E       fixture 'mocker' not found\nERROR tests/a.py::test_sum",
    "says error fixture mocker not found",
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
  [
    "javac A.java",
    "A.java:3: error: cannot find symbol\n  total();\n  ^\n  symbol:   method total()",
    "says cannot find symbol total",
  ],
  [
    "flutter analyze",
    "info • Prefer a final field • lib/a.dart:3:7 • prefer_final_fields\n1 issue found.",
    "prefer_final_fields",
  ],
  [
    "dart analyze",
    "error - lib/a.dart:3:7 - Undefined name 'x'. - undefined_identifier",
    "undefined_identifier",
  ],
  [
    "pnpm build",
    "Failed to compile.\n./app/a.tsx:3:7\nType error: Cannot find name 'x'.",
    "says cannot find name x",
  ],
  [
    "ruby a.rb",
    "a.rb:3:in `sum': uninitialized constant Tax (NameError)",
    "says nameerror uninitialized constant tax",
  ],
  [
    "bundle exec rspec",
    "1) Cart sums\nNameError:\n  uninitialized constant Tax\n# ./a.rb:3:in `sum'",
    "says nameerror uninitialized constant tax",
  ],
  [
    "./gradlew assemble",
    "* What went wrong:\nExecution failed for task ':app'.\n> Could not sign.\n  > Keystore was not found\n* Try:\n> Run with --info\nBUILD FAILED in 2s",
    "says error keystore was not found",
  ],
  [
    "mvn verify",
    "[INFO] BUILD FAILURE\n[ERROR] Failed to execute goal a:b:1.0:check (default) on project shop: Coverage is too low",
    "says error coverage is too low",
  ],
  [
    "gcc a.c",
    "a.c:(.text+0xa): undefined reference to `sum'\ncollect2: error: ld returned 1 exit status",
    "says undefined reference to sum",
  ],
  ["cargo fmt --check", "Diff in /shop/a.rs:3:\n-fn  a()\n+fn a()", "unformatted"],
  ["npm run format:check", "[warn] a.ts\n[warn] Code style issues found in the above file.", "unformatted"],
  [
    "./gradlew check",
    "> The following files had format violations:\n    A.java\nBUILD FAILED",
    "unformatted",
  ],
  ["git commit -m x", "check yaml......(no files to check)Skipped\nmypy........Failed", "hook mypy"],
  ["git commit -m x", "✖   type may not be empty [type-empty]\n✖   found 1 problems", "hook type-empty"],
  [
    "mvn test",
    "[ERROR] Failures:\n[ERROR]   CartTest.sums:12 expected: <1> but was: <2>",
    "test CartTest.sums",
  ],
  ["npx jest", "● sums\nexpect(received).toBe(expected)\nTests:       1 failed, 1 total", "test sums"],
  ["bun test", "(fail) cart > sums [0.4ms]", "test cart > sums"],
  ["ctest", "[  FAILED  ] Cart.Sums (0 ms)", "test Cart.Sums"],
  ["flutter test", "00:02 +3 -1: cart sums [E]", "test cart sums"],
  ["bin/rails test", "Failure:\nCartTest#test_sums [a_test.rb:3]:\nExpected: 1", "test CartTest#test_sums"],
  [
    "swift test",
    "/A.swift:3: error: -[Cart testSums] : XCTAssertTrue failed\nTest Case '-[Cart testSums]' failed (0.1 seconds).",
    "test -[Cart testSums]",
  ],
];

it.each(OUTPUTS)("reads `%s` by its code or its wording", (command, output, key) => {
  expect(keysOf(command, output, false)[0]).toBe(key);
});

it.each(OUTPUTS)("reads `%s` behind a pipe", (command, output, key) => {
  expect(keysOf(`${command} 2>&1 | tail -20`, output, true)[0]).toBe(key);
});

it("gives a lint's name, which rustc prints once, to its later complaints too", () => {
  const first =
    "warning: unused import: `io`\n --> src/a.rs:3:7\n = note: `#[warn(unused_imports)]` on by default";
  const later = "warning: unused imports: `fs` and `env`\n --> src/b.rs:3:7";
  expect(keysOf("git push", `${first}\n${later}\nerror: failed to push some refs`, false)).toEqual([
    "unused_imports",
    "unused_imports",
  ]);
});

it("doesn't blame the compiler's warnings for the error of the program that it built", () => {
  const output = "warning: unused import: `io`\n --> src/a.rs:3:7\nError: the ledger is locked";
  expect(keysOf("cargo run", output, false)).toEqual(["says error the ledger is locked"]);
});

it("takes no line of the tests' own log for the call's error", () => {
  expect(keysOf("make test", "No orders to ship\nok  shop/cart 0.1s\nFAIL", false)).toEqual([]);
});

it("takes a merge's conflicts for work to do, and not for a failure", () => {
  expect(
    keysOf("git merge main", "CONFLICT (content): Merge conflict in a.go\nAutomatic merge failed", false),
  ).toEqual([]);
});

it.each([
  ["grep -rn error src", "src/a.go:3:7: error: not a diagnostic"],
  ["cat build.log", "src/a.ts(3,7): error TS2345: Argument of type 'string' is not assignable."],
  ["systemctl status shop | head", "● shop.service - The shop"],
  ["cat notes.txt | head", "Error: Cannot find module './client'"],
  ["cargo build", "warning: unused import: `std::io`\n --> src/a.rs:3:7\nFinished dev profile"],
  ["go test -v ./...", "a_test.go:3: connecting to the fixture\nok  shop 0.1s"],
])("finds nothing in `%s`, which worked", (command, output) => {
  expect(keysOf(command, output, true)).toEqual([]);
});
