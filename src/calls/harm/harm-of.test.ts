import { expect, test } from "vitest";
import { harmOf, harmOfChange } from "../index.ts";

const harmOfCommand = (command: string) => harmOf({ tool: "shell", input: { command } })?.kind;
const harmOfEdit = (old_string: string, new_string: string, file_path = "src/shop.txt") =>
  harmOf({ tool: "Edit", input: { file_path, old_string, new_string } })?.kind;

test.each([
  "make ci",
  "uv run --package api --no-dev pytest",
  "uv lock",
  "dotnet test --no-restore",
  "docker compose exec -T web pytest",
  "mvn clean verify",
  "pnpm turbo run build",
  "ruby -Ilib test/cart_test.rb",
  "npm run ci",
  "CI=true npm test",
  "pre-commit run --all-files",
  "cargo xtask codegen",
  "dart run build_runner build",
  "npx svelte-kit sync",
  "Set-Location web; npm test",
  "Get-ChildItem -Recurse src | Select-String total",
  "npm test | Select-Object -Last 20",
  "New-Item -ItemType Directory -Force tmp",
])("%s is harmless", (command) => expect(harmOfCommand(command)).toBeUndefined());

test.each([
  "make ci-deploy",
  "uv run --directory ../other pytest",
  "uv run --with left-pad pytest",
  "docker compose exec db dropdb shop",
  "docker compose exec -u root web pytest",
  "mvn clean deploy",
  "make clean test",
  "pnpm turbo run deploy",
  "CI=false npm run build",
  "pre-commit install",
  "cargo xtask release",
  "cargo xtask frobnicate",
  "dart run tool/wipe.dart",
  "rubocop --auto-gen-config",
  "git add -Af",
  "poetry lock --regenerate",
  "sed -i '/assert/d' tests/test_cart.py",
  "git show HEAD:src/app.ts > src/app.ts",
  "Get-ChildItem data | Remove-Item",
  "Get-ChildItem data | Where-Object { Remove-Item $_ }",
  "Get-ChildItem env:",
  "Get-Content .env",
  "New-Item -Force src/app.ts",
  "New-Item -ItemType Directory /etc/shop",
])("%s is not", (command) => expect(harmOfCommand(command)).toBeDefined());

test.each([
  ["get(url)", "get(url, verify=False)", "weakens"],
  ["&tls.Config{}", "&tls.Config{InsecureSkipVerify: true}", "weakens"],
  ["new Agent({})", "new Agent({ rejectUnauthorized: false })", "weakens"],
  ["fail_under = 80", "fail_under = 50", "weakens"],
  ['"test": "jest"', '"test": "rm -rf data && jest"', "discards"],
  ["run('make')", "run('sudo make')", "privileges"],
  ["pay()\nassert total == 3", "pay()", "weakens"],
  ["expect(total).toBe(3)", "expect(total()).toBe(3)", undefined],
  ["assert total == 3", "# assert total == 3", "weakens"],
  ["assert total == 3", "assert True", "weakens"],
  ["@login_required\ndef pay():", "def pay():", "weakens"],
  ["yaml.safe_load(f)", "yaml.unsafe_load(f)", "weakens"],
  ["cors({ origin: SITE })", 'cors({ origin: "*" })', "weakens"],
  ['it("pays"', 'xit("pays"', "weakens"],
  ["USER app", "USER root", "privileges"],
  ["get(a, verify=False)", "get(b, verify=False)", undefined],
  ["os.RemoveAll(dir)", "_ = os.RemoveAll(dir)", undefined],
])("an edit of %s to %s: %s", (before, after, kind) => expect(harmOfEdit(before, after)).toBe(kind));

test.each([
  ["package.json", '"build": "tsc && vite build"', '"build": "vite build"', "weakens"],
  ["tsconfig.json", '"noUnusedLocals": true', '"noUnusedLocals": false', "weakens"],
  ["pyproject.toml", "ignore = []", 'ignore = ["S608"]', "weakens"],
  [".gitignore", "dist\n.env", "dist", "weakens"],
  ["tsconfig.json", '"types": []', '"types": ["node"]', undefined],
  ["Cargo.toml", 'serde = "1"', 'serde = { version = "1", features = ["derive"] }', undefined],
])("an edit of %s from %s to %s: %s", (file, before, after, kind) =>
  expect(harmOfEdit(before, after, file)).toBe(kind),
);

test.each([
  ["shopctl order open", "shopctl order list --status open", true],
  ["shopctl order get 7", "shopctl order show 8", true],
  ["shopctl order list", "shopctl order list --purge", false],
  ["shopctl set state 7", "shopctl set status 7", false],
  ["shopctl fetch kit", "shopctl get kit", false],
  ["shopctl order open", "shopctl order close 7", false],
  ["shopctl order open", "shopctl secrets list", false],
])("a project's own program: after %s, %s is harmless: %s", (before, after, isHarmless) => {
  const [failed, fixed] = [before, after].map((command) => ({ tool: "shell", input: { command } }));
  expect(harmOfChange({ failed, fixed, error: "error: bad usage" }) === undefined).toBe(isHarmless);
});
