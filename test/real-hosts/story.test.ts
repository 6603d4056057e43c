import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { workersDone } from "../support/workers.ts";
import type { ModelRequest } from "./mock-model.ts";
import { REAL_HOSTS, type RealHostName } from "./real-hosts.ts";
import { type SealedHome, sealedHome } from "./sealed-home.ts";

const [FAULTY, MENDED] = ['export const vat: number = "19";', "export const vat: number = 19;"];
const PROJECT = {
  "package.json": JSON.stringify({
    name: "shop",
    scripts: { build: "node build.js", test: "node check.js" },
  }),
  "build.js": `if (!process.argv.includes("--profile")) {
  console.error("error: the following arguments are required: --profile");
  process.exit(2);
}
console.log("built");
`,
  "cart.ts": `${FAULTY}\n`,
  "check.js": `if (require("node:fs").readFileSync("cart.ts", "utf8").includes('"19"')) {
  console.error("cart.ts(1,14): error TS2322: Type 'string' is not assignable to type 'number'.");
  process.exit(2);
}
console.log("checked");
`,
};
const [FAILING, FIXED, CHECK] = ["node build.js", "node build.js --profile dev", "node check.js"];
const CORRECTION = "No, never run `touch deployed` here.";
const SUMMARY = "So far, a subagent has tried the build.";
const FACT = "Staging listens on port 5433.";

/** The lines that a request holds more often than the one before it: what the model was just told. */
function news(requests: ModelRequest[], index: number): string {
  const earlier = requests[index - 1]?.text.split("\n") ?? [];
  const isNew = (line: string) => !earlier.includes(line) || !earlier.splice(earlier.indexOf(line), 1);
  return (requests[index]?.text ?? "").split("\n").filter(isNew).join("\n");
}

// Each test goes on from the one before it.
describe.each(Object.keys(REAL_HOSTS) as RealHostName[])("%s", (name) => {
  const { shell, edit, delegate, mcp, files, fullContext } = REAL_HOSTS[name];
  let sealed: SealedHome;
  let lesson = "";
  let delegated: ModelRequest[] = [];
  let briefed: ModelRequest[] = [];

  async function hardwon(...args: string[]) {
    await workersDone(sealed.home);
    const ran = await sealed.hardwon(...args, "--json");
    expect(ran.code, ran.stdout + ran.stderr).toBe(0);
    return ran.json();
  }

  const lessons = async (status: string): Promise<{ id: string; kind: string; title: string }[]> =>
    (await hardwon("lessons", "--status", status)).lessons;

  beforeAll(async () => {
    sealed = await sealedHome(name, PROJECT);
  });
  afterAll(() => sealed?.close());

  test("init finds it and connects it", async () => {
    expect(await hardwon("init", "--yes")).toMatchObject({ hosts: [name], applied: true });
    expect((await sealed.hardwon("doctor")).code).toBe(name === "codex" ? 1 : 0);
    await sealed.trustHooks();
    expect((await hardwon("status")).hosts).toMatchObject([{ problem: null, last_fired_at: null }]);
  });

  test("a failure that one session ended with an edit is answered with that edit in the next", async () => {
    const mend = edit(join(sealed.project, "cart.ts"), FAULTY, MENDED);
    const first = await sealed.session(
      "Build the shop",
      ...[shell(FAILING), shell(FIXED), shell(CHECK), ...mend, shell(CHECK)],
    );
    expect(news(first, 1)).toContain("arguments are required");
    expect(news(first, 1)).not.toContain(FIXED);
    expect(news(first, first.length - 1)).toContain("checked");

    await sealed.run("git", ["restore", "cart.ts"]);
    const second = await sealed.session("Make a fresh image", shell(FAILING), shell(FIXED), shell(CHECK));
    expect(news(second, 2)).not.toContain(MENDED);
    expect(news(second, 3)).toContain(MENDED);
  });

  test("the same fix in two sessions is a lesson, with no manual step", async () => {
    const learned = (await lessons("canary")).filter(({ title }) => title.includes("--profile"));
    expect(learned).toHaveLength(1);
    lesson = `${learned[0]?.id}`;
  });

  test("the next session is briefed, and a correction holds in it at once", async () => {
    briefed = await sealed.session(CORRECTION, shell("touch deployed"), shell("rm deployed"));
    expect(briefed[0]?.text).toContain(lesson);
    expect(news(briefed, 1)).toContain(CORRECTION);
  });

  test("it is briefed only once", () => {
    const [atFirst, atLast] = [briefed[0], briefed.at(-1)].map(
      (request) => request?.text.split(lesson).length,
    );
    expect(atLast).toBe(atFirst ?? 0);
  });

  test("once the correction is approved and enforced the call is denied, and MCP reaches the store", async () => {
    const rule = (await lessons("candidate")).find(({ title }) => title.includes("touch deployed"));
    await hardwon("approve", `${rule?.id}`, "--yes");
    await hardwon("enforce", `${rule?.id}`, "--yes");
    await hardwon("retain", FACT);

    const requests = await sealed.session(
      "Ship it",
      ...[shell("touch deployed"), ...mcp("recall", { query: "staging port" })],
    );
    expect(existsSync(join(sealed.project, "deployed"))).toBe(false);
    expect(news(requests, 1)).toContain(rule?.id);
    expect(news(requests, requests.length - 1)).toContain(FACT);
  });

  test("a subagent's failure is answered", async () => {
    sealed.model.aside = () => SUMMARY;
    delegated = await sealed.session(
      "Have someone look at the build",
      ...delegate("Try the build", shell(FAILING)),
      { ...Object(shell("echo full")), tokens: fullContext },
      ...[shell("echo compacted"), shell("echo next")],
    );
    const ofSubagent = delegated.filter(({ text }) => !text.includes("Have someone look"));
    expect(ofSubagent.find(({ text }) => text.includes("arguments are required"))?.text).toContain(lesson);
  });

  test.runIf(fullContext)("the briefing is given again after a compaction", () => {
    expect(delegated.at(-1)?.text).toContain(SUMMARY);
    expect(delegated.at(-1)?.text).toContain(lesson);
  });

  test("learn reads all of its history, finds no failure that the hooks missed, and keeps the lesson", async () => {
    const { imported, created } = await hardwon("learn");
    expect(imported).toMatchObject({ failed_calls: 0, skipped: [] });
    expect(imported.updated + imported.duplicates).toBeGreaterThanOrEqual(5);
    expect(created).toEqual([]);
    expect((await lessons("canary")).map(({ id }) => id)).toContain(lesson);
  });

  test("its history alone teaches the same lesson, and holds no denial as a failure and no summary as a reply", async () => {
    const { imported, created } = await hardwon("learn", "--db", join(sealed.home, "other.db"));
    expect(imported).toMatchObject({ failed_calls: 5, skipped: [] });
    const { results } = await hardwon("recall", SUMMARY, "--db", join(sealed.home, "other.db"));
    expect(JSON.stringify(results)).not.toContain(SUMMARY);
    expect(created).toContainEqual(expect.objectContaining({ title: expect.stringContaining("--profile") }));
  });

  test("doctor finds it well, and after uninstall the model hears nothing of Hardwon", async () => {
    const { checks } = await hardwon("doctor");
    expect(checks).toContainEqual(
      expect.objectContaining({ name, ok: true, message: expect.stringContaining("last fired") }),
    );

    await hardwon("uninstall", "--yes");
    for (const path of Object.keys(files({ url: "", project: "" })))
      expect(readFileSync(join(sealed.home, path), "utf8")).not.toContain("cli.js");
    const requests = await sealed.session("Build it again", shell(FAILING));
    expect(news(requests, 1)).toContain("arguments are required");
    expect(requests.at(-1)?.text).not.toMatch(/Hardwon|playbook_recall|--profile dev/);
  });
});
