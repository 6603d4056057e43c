import { expect, it } from "vitest";
import { canary } from "../support/lessons.ts";
import { openMemory } from "../support/open-memory.ts";
import { project } from "./project.ts";

const withReact = (react: string) => JSON.stringify({ dependencies: { react } });
const needing = (...must: string[]) => ({
  title: `Needs ${must}`,
  preconditions: { must, must_not: [], typical_env: {} },
});

it("fails once an upgrade breaks a condition, in the store or in a lessons file, and changes nothing", async () => {
  const { cli, memory, commit, git } = await project({ "package.json": withReact("18.3.1") });
  const { id } = await canary(memory, needing("dep.react matches >=18 <19"));
  await cli(["export", "lessons.yaml"]);
  expect((await cli(["check"])).code).toBe(0);

  commit("Upgrade", { "package.json": withReact("19.0.0") });
  const before = await memory.auditLog();
  for (const args of [["check"], ["check", "lessons.yaml"]]) {
    const { code, stdout } = await cli(args);
    expect([code, stdout]).toEqual([1, expect.stringMatching(new RegExp(`${id}[^]*dep.react is 19.0.0`))]);
  }
  expect([await memory.auditLog(), git("status", "--porcelain")]).toEqual([before, ""]);
});

it("doesn't fail for the unknown, another machine, another package or a shared lesson for other stacks", async () => {
  const { cli, memory, db } = await project({
    "package.json": "{}",
    "web/package.json": withReact("18.3.1"),
  });
  await canary(memory, needing("the page has loaded"));
  await canary(memory, needing("os = aix"));
  await canary(memory, needing("dep.react exists"));
  await canary(await openMemory({ db }), needing("dep.django exists"));
  const result = await cli(["check", "--json"]);
  expect(result.code).toBe(0);
  expect(result.json()).toMatchObject({ holding: 1, stale: [], unknown: [{}], elsewhere: [{}, {}] });
});

it("fails when a file that a lesson needs or names was deleted, and not for one that never existed", async () => {
  const { cli, memory, git, commit } = await project({ "scripts/seed.sh": "", ".nvmrc": "20" });
  await canary(memory, needing("file..nvmrc exists"));
  await canary(memory, {
    ...needing("project exists"),
    steps: ["Run `./scripts/seed.sh`, then read out/report.json."],
  });
  expect((await cli(["check", "--json"])).json()).toMatchObject({ holding: 2 });
  git("rm", "-r", "--quiet", "scripts", ".nvmrc");
  commit("Clean up");
  const { stale } = (await cli(["check", "--json"])).json();
  expect(stale).toMatchObject([
    { reasons: [expect.stringContaining("file..nvmrc is absent")] },
    { reasons: ["names scripts/seed.sh, which is gone"] },
  ]);
});
