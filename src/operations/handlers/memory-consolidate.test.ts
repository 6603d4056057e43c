import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { asCall, fails, recordSessions, works } from "../../../test/support/record-sessions.ts";
import { temporaryFolder } from "../../../test/support/temporary-folder.ts";
import { DAY } from "../../core/clock.ts";

const NO_PYTEST = "/usr/local/bin/python: No module named pytest";
const ownRunner = (file) => [
  fails(`python -m pytest ${file}`, NO_PYTEST),
  works(`bin/test ${file}`, "3 passed"),
];
const TWO = [ownRunner("tests/a.py"), ownRunner("tests/b.py")];

async function learned(sessions, options = {}) {
  const memory = await openMemory({ project: "shop", ...options });
  await recordSessions(memory, sessions);
  const consolidate = (input = {}) => memory.call("memory_consolidate", input);
  const cautions = async (call, place = {}) =>
    (await memory.call("action_check", { ...asCall(call), ...place })).cautions;
  return { memory, consolidate, cautions, ...(await consolidate()) };
}

describe("a playbook", () => {
  test("says what to do, where, and on what evidence", async () => {
    const { created } = await learned(TWO);
    expect(created).toMatchObject([
      {
        origin: "rule",
        symptom: "`python -m pytest` fails with: python: No module named pytest",
        steps: ["Run `bin/test <path>` instead of `python -m pytest`."],
        preconditions: { must: ["project = shop"], must_not: ["dep.pytest exists"] },
        checks: {
          security: { verdict: "passed" },
          evaluation: { verdict: "passed" },
          rollback: { verdict: "passed" },
        },
      },
    ]);
    expect(created[0].evidence).toHaveLength(2);
  });

  test("answers its own error and its task, and no other", async () => {
    const { memory } = await learned(TWO);
    const found = async (query) => (await memory.call("playbook_recall", { query })).applicable.length;
    expect(await found("bash: pytest: command not found")).toBe(1);
    expect(await found("run the cart tests with pytest")).toBe(1);
    expect(await found("ModuleNotFoundError: No module named 'numpy'")).toBe(0);
    expect(await found("pytest: AssertionError: 3 != 4")).toBe(0);
    expect(await found("write the release notes")).toBe(0);
  });

  test("is blocked once the facts say that the module is there", async () => {
    const { memory, cautions } = await learned(TWO);
    const environment = { "dep.pytest": "8.3.0" };
    const { blocked_by } = await memory.call("playbook_recall", { query: NO_PYTEST, environment });
    expect(blocked_by).toMatchObject([{ condition: "dep.pytest exists", reason: "excluded" }]);
    expect(await cautions("pytest", { environment })).toEqual([]);
  });

  test("draws no caution for a call that usually works", async () => {
    const conflict = [fails("npm install", "npm error code ERESOLVE"), works("npm install --prefer-offline")];
    const { created, cautions } = await learned([[works("npm install")], conflict, conflict]);
    expect(created).toMatchObject([{ status: "canary" }]);
    expect(await cautions("npm install")).toEqual([]);
  });

  test("keeps its caution when later sessions follow it", async () => {
    const broken = [
      fails("npm test", "Error: Cannot find module './dist/a.js'"),
      works("npm run build"),
      works("npm test"),
    ];
    const { memory, consolidate, cautions } = await learned([broken, broken]);
    await recordSessions(memory, [broken.slice(1)]);
    expect((await consolidate()).created).toEqual([]);
    expect(await cautions("npm test")).toHaveLength(1);
  });

  test("cautions only the spelling that fails, where another works", async () => {
    const pinned = [
      fails("/usr/bin/python3 -m pytest", "/usr/bin/python3: No module named pytest"),
      works("pytest"),
    ];
    const { cautions } = await learned([pinned, pinned]);
    expect(await cautions("/usr/bin/python3 -m pytest a.py")).toHaveLength(1);
    expect(await cautions("python -m pytest")).toEqual([]);
  });

  const repairedBy = (...repairs) => {
    const broken = fails("node app.js", "Error: Cannot find module 'kit'");
    return [...repairs.flatMap((repair) => [broken, works(repair)]), works("node app.js")];
  };

  test("is split where the environment says which fix is right", async () => {
    const memory = await openMemory({ project: "shop" });
    for (const [right, wrong] of [
      ["npm", "pnpm"],
      ["pnpm", "npm"],
    ]) {
      const session = repairedBy(`${wrong} install`, `${right} install`);
      await recordSessions(memory, [session, session], { environment: { package_manager: right } });
    }
    await memory.call("memory_consolidate", {});
    for (const package_manager of ["npm", "pnpm"]) {
      const { applicable } = await memory.call("playbook_recall", {
        query: "Cannot find module 'kit'",
        environment: { package_manager },
      });
      expect(applicable.map(({ title }) => title)).toEqual([
        `Run \`${package_manager} install\` before \`node app.js\``,
      ]);
    }
  });

  test("gives way to a new fix when its own stops working", async () => {
    const { memory, consolidate, created } = await learned(Array(3).fill(repairedBy("npm install")));
    await recordSessions(memory, Array(2).fill(repairedBy("npm install", "pnpm install")));
    expect((await consolidate()).created).toMatchObject([
      { id: created[0].id, version: 2, status: "canary", title: "Run `pnpm install` before `node app.js`" },
    ]);
  });
});

describe("a taboo", () => {
  const browse = { tool: "browser", input: { url: "https://example.test" } };
  const missing = [fails(browse, "Error: chromium is not installed")];

  test("names what to do instead", async () => {
    const banned = fails("terraform plan -legacy", "Error: flag provided but not defined: -legacy");
    const { created, cautions } = await learned([[banned], [banned, works("terraform plan")]]);
    expect(created).toMatchObject([{ kind: "taboo", status: "canary" }]);
    expect((await cautions("terraform plan -legacy"))[0].advice).toContain("without `-legacy`");
    expect(await cautions("terraform plan")).toEqual([]);
  });

  test("one failure for a missing tool bans nothing", async () => {
    expect((await learned([missing, [works(browse)]])).created).toEqual([]);
  });

  test("it is conditional on the missing tool, and ends when the call works", async () => {
    const { memory, created, consolidate, cautions } = await learned([missing, missing]);
    expect(created).toMatchObject([{ kind: "taboo", preconditions: { must_not: ["tool.chromium exists"] } }]);
    expect(await cautions(browse)).toHaveLength(1);
    expect(await cautions(browse, { environment: { "tool.chromium": true } })).toEqual([]);

    await recordSessions(memory, [[works(browse)]]);
    expect((await consolidate()).created).toEqual([]);
    expect(await cautions(browse)).toEqual([]);
    expect((await memory.call("lesson_get", { id: created[0].id })).status).toBe("expired");
  });

  test("it lapses by itself", async () => {
    let now = Date.UTC(2025, 5, 1);
    const { cautions } = await learned([missing, missing], { now: () => new Date(now) });
    now += 15 * DAY;
    expect(await cautions(browse)).toEqual([]);
  });
});

describe("consolidating", () => {
  test("again adds nothing, and new evidence joins the same version", async () => {
    const { memory, created, consolidate } = await learned(TWO);
    expect((await consolidate()).created).toEqual([]);
    await recordSessions(memory, Array(3).fill(ownRunner("tests/c.py")));
    expect((await consolidate()).created).toEqual([]);
    const lesson = await memory.call("lesson_get", { id: created[0].id });
    expect([lesson.content_hash, lesson.evidence.length]).toEqual([created[0].content_hash, 5]);
  });

  test("twice at once makes one lesson", async () => {
    const db = join(await temporaryFolder(), "store.db");
    const memory = await openMemory({ db });
    await recordSessions(memory, TWO);
    const results = await Promise.all([1, 2].map(() => memory.call("memory_consolidate", {})));
    expect(results.flatMap(({ created }) => created)).toHaveLength(1);
  });

  test("as a dry run writes nothing", async () => {
    const memory = await openMemory();
    await recordSessions(memory, TWO);
    expect((await memory.call("memory_consolidate", { dry_run: true })).created).toHaveLength(1);
    expect((await memory.call("lesson_list", {})).lessons).toEqual([]);
    expect((await memory.call("audit_log", {})).events).toEqual([]);
    expect((await memory.call("memory_consolidate", {})).created).toHaveLength(1);
  });

  test("takes each project on its own", async () => {
    const memory = await openMemory();
    await recordSessions(memory, TWO, { project: "shop" });
    await recordSessions(memory, TWO, { project: "blog" });
    await recordSessions(memory, TWO.slice(1), { project: "wiki" });
    const projects = async (input) =>
      (await memory.call("memory_consolidate", input)).created.map(({ project }) => project);
    expect(await projects({ project: "blog" })).toEqual(["blog"]);
    expect(await projects({})).toEqual(["shop"]);
  });

  test("counts repeats in one session once, and shows what fell short", async () => {
    const down = fails("make up", "Cannot connect to the Docker daemon");
    const { created, one_off_fixes, near_misses } = await learned([
      TWO.flat(),
      [down],
      [down, works("make up")],
    ]);
    expect(created).toEqual([]);
    expect(one_off_fixes).toMatchObject([
      { project: "shop", title: "Use `bin/test` instead of `python -m pytest`" },
    ]);
    expect(near_misses).toMatchObject([
      { sessions: 2, symptom: "`make up` fails with: Cannot connect to the Docker daemon" },
    ]);
  });

  test("doesn't propose a rejected lesson again", async () => {
    const { memory, created, consolidate } = await learned(TWO, { policy: "team" });
    await memory.call("lesson_reject", { id: created[0].id });
    await recordSessions(memory, [[fails("pytest", "1 failed")]]);
    expect((await consolidate()).created).toEqual([]);
  });
});
