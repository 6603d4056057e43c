import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { workplace } from "../../../test/hooks/agent-session.ts";
import { openMemory } from "../../../test/support/open-memory.ts";
import { fails, recordSessions, type ScriptedStep, works } from "../../../test/support/record-sessions.ts";
import type { Hardwon } from "../../index.ts";
import { framedTexts } from "../../screening/index.ts";

async function briefed(memory: Hardwon, asker = {}): Promise<string> {
  await memory.memoryConsolidate({});
  const { text, items } = await memory.advise({ session_id: "next", moment: "start", ...asker });
  return framedTexts(text)[items.findIndex(({ kind }) => kind === "know_how")] ?? "";
}

async function after(...sessions: ScriptedStep[][]): Promise<Hardwon> {
  const memory = await openMemory({ project: "shop" });
  await recordSessions(memory, sessions);
  return memory;
}

test.each([
  ["cd api && go test ./... 2>&1 | tail -5", "test: `go test ./...` in api/"],
  ["uv run --extra dev ty check", "type check: `uv run --extra dev ty check`"],
  ["make -C build test", "test: `make -C build test`"],
  ["uv run pytest tests/test_cart.py -k total", "test: `uv run pytest <path>`"],
  ["./gradlew :app:test --tests CartTest", "test: `./gradlew :app:test`"],
  ["bundle exec rubocop", "lint: `bundle exec rubocop`"],
  ["pnpm --filter @shop/web typecheck", "type check: `pnpm --filter @shop/web typecheck`"],
  ["make generate && make", "build: `make`\ngenerate: `make generate`"],
  ["node --run lint", "lint: `node --run lint`"],
  ["node --run deploy:test", ""],
  ["cargo +nightly fmt", "format: `cargo +nightly fmt`"],
  ["xcodebuild -scheme Shop test", "test: `xcodebuild -scheme Shop test`"],
  ["yarn format:check", "format: `yarn format:check`"],
  ["cargo clippy -- -W clippy::all", "lint: `cargo clippy -- -W clippy::all`"],
  ["mix test", "test: `mix test`"],
  ["dotnet build Shop.sln", "build: `dotnet build Shop.sln`"],
  ["pre-commit run --all-files", "lint: `pre-commit run --all-files`"],
  ["make deploy", ""],
  ["./gradlew build --dependency-verification=off", ""],
  ["mvn package -Denforcer.fail=false", ""],
  ["npx eslint . --rule 'no-eval: off'", ""],
  ["npx jest --watch=false", "test: `npx jest --watch=false`"],
  ["sudo make test", ""],
  ["git commit -m test", ""],
  ["npm install jest", ""],
])("%s, in two sessions", async (command, expected) => {
  expect(await briefed(await after([works(command)], [works(command)]))).toBe(expected);
});

test.each([
  ["flutter test", "--no-sound-null-safety", false],
  ["bazel test //...", "--spawn_strategy=local", false],
  ["golangci-lint run", "-D gosec", false],
  ["pytest", "--collect-only", false],
  ["go test ./...", "-tags=e2e", true],
  ["cargo test", "--locked", true],
])("%s passes only with %s, which is briefed: %s", async (command, option, isBriefed) => {
  const session = [fails(command, "Error: it cannot run"), works(`${command} ${option}`)];
  expect((await briefed(await after(session, session))).includes(option)).toBe(isBriefed);
});

test("one session is not enough, and one task's names are left out", async () => {
  const memory = await after([works("cargo test -p cart"), works("cargo test -p cart")]);
  expect(await briefed(memory)).toBe("");
  await recordSessions(memory, [[works("cargo test -p tax")]]);
  expect(await briefed(memory)).toBe("test: `cargo test -p <name>`");
});

test("a command outlasts failing tests, and goes once it can't start", async () => {
  const memory = await after([works("npm test")], [works("npm test")], [fails("npm test", "1 failed")]);
  expect(await briefed(memory)).toBe("test: `npm test`");
  await recordSessions(memory, [[fails("npm test", 'npm error Missing script: "test"')]]);
  expect(await briefed(memory)).toBe("");
});

test("what the project's instructions give is left out", async () => {
  const { db, folder } = workplace();
  const memory = await openMemory({ db, cwd: folder });
  const steps = [works("npm test"), works("npm run lint")];
  for (const session_id of ["s1", "s2"])
    await memory.trajectoryRecord({ session_id, task: "Tidy the cart", steps, outcome: "unknown" });
  writeFileSync(join(folder, "AGENTS.md"), "Check with `npm run test` and `npm run lint:css`.");

  expect(await briefed(memory)).toBe("lint: `npm run lint`");
  expect((await memory.knowHowList({})).commands).toMatchObject([
    { command: "npm run lint", status: "offered" },
    { command: "npm test", status: "documented" },
  ]);
});

test("a withdrawn command stays out until it is restored", async () => {
  const memory = await after([works("make test")], [works("make test")]);
  await memory.memoryConsolidate({});
  const id = (await memory.knowHowList({})).commands[0]?.id ?? "";

  await memory.knowHowWithdraw({ id });
  await recordSessions(memory, [[works("make test")]]);
  expect(await briefed(memory)).toBe("");
  await memory.knowHowWithdraw({ id, off: true });
  expect(await briefed(memory)).toBe("test: `make test`");
  await expect(memory.knowHowWithdraw({ id: "how_none" })).rejects.toMatchObject({ code: "not_found" });
});

test("know-how stays with its project and its user, and is forgotten with them", async () => {
  const memory = await openMemory({ project: "shop" });
  const run = {
    user_id: "ana",
    task: "Tidy the cart",
    steps: [works("make test")],
    outcome: "unknown" as const,
  };
  for (const session_id of ["s1", "s2"]) await memory.trajectoryRecord({ ...run, session_id });

  expect(await briefed(memory, { user_id: "ana" })).toBe("test: `make test`");
  for (const other of [{}, { user_id: "bo" }, { user_id: "ana", project: "blog" }])
    expect(await briefed(memory, other)).toBe("");
  await memory.forget({ user_id: "ana", dry_run: false });
  expect(await briefed(memory, { user_id: "ana" })).toBe("");
});

test("a run that was judged failed shows no way of working", async () => {
  const memory = await openMemory({ project: "shop" });
  await recordSessions(memory, [[works("make test")], [works("make test")]], { outcome: "failed" });
  await recordSessions(memory, [[works("make lint")], [works("make lint")]], { outcome: "succeeded" });
  expect(await briefed(memory)).toBe("lint: `make lint`");
});
