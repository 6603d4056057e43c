import { spawnSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { EXAMPLE_TRANSCRIPTS, ROOT } from "../support/project-paths.ts";
import { runCli } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";

function onNewStore() {
  const cwd = temporaryFolder();
  const db = join(cwd, "store.db");
  return {
    db,
    hardwon: (args: string[], stdin?: string | Uint8Array) => runCli([...args, "--db", db], { cwd, stdin }),
  };
}

describe("learn", () => {
  test("with no path, finds an agent's own history, and a second run adds nothing", async () => {
    const home = temporaryFolder();
    cpSync(EXAMPLE_TRANSCRIPTS, join(home, ".claude", "projects"), { recursive: true });
    const learn = async () =>
      (await runCli(["learn", "--json"], { cwd: home, env: { HOME: home, USERPROFILE: home } })).json();

    expect(await learn()).toMatchObject({
      imported: { runs: 7 },
      created: [{ status: "canary" }, { status: "canary" }],
    });
    expect(await learn()).toMatchObject({
      imported: { runs: 0, duplicates: 7 },
      created: [],
      lessons: [{}, {}],
    });
  });

  test("shows one-off fixes when nothing recurs", async () => {
    const { stdout, code } = await onNewStore().hardwon([
      "learn",
      join(EXAMPLE_TRANSCRIPTS, "storefront", "storefront-2.jsonl"),
    ]);
    expect(code).toBe(0);
    expect(stdout).toMatch(/No lesson yet.*One-off fixes.*SHOP_REGION=eu/s);
  });

  test("names a path that is missing or is no transcript", async () => {
    const { hardwon } = onNewStore();
    const notes = join(temporaryFolder({ "notes.json": '{ "to do": [] }' }), "notes.json");
    expect(await hardwon(["learn", "nowhere"])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("nowhere"),
    });
    expect(await hardwon(["learn", notes])).toMatchObject({
      code: 2,
      stdout: expect.stringContaining(notes),
    });
  });
});

test("npm start shows what keeps going wrong, a precedent with its edit, and a lesson applying and blocked", () => {
  const { status, stdout } = spawnSync(process.execPath, [join(ROOT, "examples", "tour.mjs")], {
    encoding: "utf8",
  });
  expect(status).toBe(0);
  expect(stdout).toMatch(/What keeps going wrong\n.*\n +3 +3 +lesson +.*No module named pytest/);
  expect(stdout).toMatch(/<hardwon-data from="precedent .*\nError: .*TS2322.*\nEdited .*\n-.*\n\+.* \?\? /);
  expect(stdout).toMatch(
    /gets the fix.*python -m unittest.*withheld.*No lesson applies.*dep\.pytest.*8\.3\.4.*hardwon learn/s,
  );
});

test("flags and call reach the same operation, with stdin however it was saved", async () => {
  const { hardwon } = onNewStore();
  await hardwon([
    "retain",
    "The queue drains at night",
    "--observation-date",
    "8 May 2023",
    "--metadata",
    "team=ops",
  ]);

  const byFlags = await hardwon(["recall", "queue", "--limit", "1", "--kinds", "episode", "--json"]);
  const json = JSON.stringify({ query: "queue", limit: 1, kinds: ["episode"] });
  const byCall = await hardwon(["call", "recall", "--json"], Buffer.from(`\ufeff${json}\r\n`, "utf16le"));

  expect(byFlags.json().results).toMatchObject([
    { observation_date: "2023-05-08T00:00:00.000Z", metadata: { team: "ops" } },
  ]);
  expect(byCall.json()).toEqual(byFlags.json());
});

test("an argument is read as its field's type: a number, a JSON object or text", async () => {
  const { hardwon } = onNewStore();
  await hardwon(["retain", "My goal is to ship the cart.", "--session-id", "s1"]);
  await hardwon(["summary", "write", "s1"]);
  expect((await hardwon(["summary", "get", "s1", "1", "--json"])).json().version).toBe(1);

  const { id } = (
    await hardwon(["propose", "rule", "No forcing", "Never run `git push --force`.", "--json"])
  ).json();
  await hardwon(["approve", id, "--yes"]);
  for (const input of ['{"command": "git push --force"}', "git push --force", "{ git push --force; }"])
    expect((await hardwon(["action", "shell", input, "--json"])).json().cautions).toMatchObject([{ id }]);
});

test("commas part a flag's choices and an environment's names, but not a range", async () => {
  const { hardwon } = onNewStore();
  await hardwon(["retain", "The API port is 8080."]);
  const { memories } = (await hardwon(["memories", "--kinds", "fact,episode", "--json"])).json();
  expect(memories.map(({ kind }) => kind)).toEqual(["fact", "episode"]);

  const facts = ["lang=python,go", "dep.django=>=4,<5"].flatMap((fact) => ["--environment", fact]);
  expect((await hardwon(["env", ...facts, "--json"])).json().environment).toMatchObject({
    lang: ["python", "go"],
    "dep.django": ">=4,<5",
  });
});

test("a review card shows the error from the middle of an output, the step that cured it and the retry", async () => {
  const { hardwon } = onNewStore();
  await hardwon(["policy", "team", "--reason", "Every lesson is to wait", "--yes"]);
  await hardwon(["learn", join(EXAMPLE_TRANSCRIPTS, "storefront")]);
  expect((await hardwon(["review"])).stdout).toMatch(
    /Failure .*routes\.json.*Fix +[^\n]*npm run generate:routes.*Retry +[^\n]*npm run build/s,
  );
});

test("a review card says once why its lesson waits", async () => {
  const { hardwon } = onNewStore();
  const steps = [
    { tool: "book_room", input: { day: "monday" }, output: "The parameter region is missing", ok: false },
    { tool: "book_room", input: { day: "monday", region: "eu" }, output: "Booked", ok: true },
  ];
  for (const session_id of ["a", "b"]) {
    await hardwon([
      "call",
      "trajectory_record",
      JSON.stringify({ session_id, task: "Book a room", steps, outcome: "unknown" }),
    ]);
  }
  await hardwon(["consolidate"]);
  const [{ waits_because, lesson }] = (await hardwon(["review", "--json"])).json().groups;
  expect(lesson.flags.map(({ message }) => message)).toEqual([waits_because]);
  expect((await hardwon(["review"])).stdout.split(waits_because)).toHaveLength(2);
});

test("a group of commands that is named alone gives its list", async () => {
  const { hardwon } = onNewStore();
  expect((await hardwon(["items", "--json", "--user-id", "ada"])).json()).toMatchObject({ items: [] });
});

test("advice names commands at a terminal, and operations in JSON", async () => {
  const { hardwon } = onNewStore();
  expect((await hardwon(["lesson", "lesson_list"])).stderr).toMatch(
    /no lesson lesson_list.*\n`hardwon lessons` shows/,
  );
  expect(JSON.parse((await hardwon(["lesson", "x", "--json"])).stderr).error.hint).toContain("lesson_list");
});

test("a maintainer's step needs a terminal or --yes", async () => {
  const { hardwon } = onNewStore();
  const { id } = (await hardwon(["call", "playbook_save", JSON.stringify(XPATH_PLAYBOOK), "--json"])).json();

  expect((await hardwon(["review"])).stdout).toMatch(/full XPath.*renderer = dom.*in a terminal/s);
  for (const args of [
    ["approve", id],
    ["call", "lesson_approve", JSON.stringify({ id })],
  ]) {
    expect(await hardwon(args)).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringContaining("--yes"),
    });
  }
  expect((await hardwon(["approve", id, "--yes", "--json"])).json().status).toBe("canary");
});

test.each([
  [["call", "recal", "{}"], "Did you mean recall?"],
  [["call", "recall", "{query}"], "not valid JSON"],
  [["call", "recall", '{"qeury":"a"}'], "qeury: unknown field (did you mean query?)"],
  [["recall", "a", "--limit", "many"], "--limit takes a number"],
  [["recall"], "query"],
  [["lern"], "learn"],
  [["recall", "api", "port"], "in quotes"],
  [["check", "nowhere.yaml"], "nowhere.yaml does not exist"],
])("%j exits with 2 and names the cause", async (args, cause) => {
  expect(await onNewStore().hardwon(args)).toMatchObject({
    code: 2,
    stdout: "",
    stderr: expect.stringContaining(cause),
  });
});

test("a corrupt store exits with 1, as JSON on request, and is left untouched", async () => {
  const { db, hardwon } = onNewStore();
  writeFileSync(db, "not a database");
  const { code, stderr } = await hardwon(["recall", "anything", "--json"]);
  expect([code, JSON.parse(stderr).error.code, readFileSync(db, "utf8")]).toEqual([
    1,
    "store_corrupt",
    "not a database",
  ]);
});

test("--help and --version open no store", async () => {
  const { db, hardwon } = onNewStore();
  expect((await hardwon(["--version"])).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
  expect(await hardwon(["--help"])).toMatchObject({ code: 0, stdout: expect.stringContaining("learn") });
  expect(existsSync(db)).toBe(false);
});
