import { execFileSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { AGENT_NAMES } from "../../src/core/reflectors.ts";
import { type SealedHome, sealedHome } from "./sealed-home.ts";

const WISH = "Bitte schreib die Commit-Nachrichten auf Englisch, frag @lena";
const PRIVATE = "the combination of the safe";
const RULE = {
  kind: "rule",
  title: "Commit-Nachrichten auf Englisch schreiben",
  root_cause: "Nicht alle im Team lesen Deutsch.",
  evidence: [{ record: 1, quote: "auf Englisch, frag @lena" }],
};

// Each test goes on from the one before it.
describe.each(AGENT_NAMES)("learn --with %s", (name) => {
  let sealed: SealedHome;

  async function hardwon(...args: string[]) {
    const ran = await sealed.hardwon(...args, "--json");
    expect(ran.code, ran.stdout + ran.stderr).toBe(0);
    return ran.json();
  }

  beforeAll(async () => {
    sealed = await sealedHome(name);
  });
  afterAll(() => sealed?.close());

  test("drafts with no tools, hooks or attached files, and leaves no session to learn from", async () => {
    const { home, model } = sealed;
    const [notes, started] = [join(home, "notes.txt"), join(home, "started")];
    const messages = [{ role: "user", content: `${WISH}. Siehe @${notes}` }];
    writeFileSync(notes, PRIVATE);
    await hardwon("retain", "--session-id", "s1", "--messages", JSON.stringify(messages));
    const { changes } = await hardwon("init", name, "--yes");
    // Hardwon's hooks and MCP server, which stand for any of the user's, now leave a mark when they start.
    writeFileSync(join(home, "mark.js"), `require("node:fs").writeFileSync(${JSON.stringify(started)}, "");`);
    for (const { path } of changes)
      writeFileSync(path, readFileSync(path, "utf8").replace(/\/[^"' ]*cli\.js/g, join(home, "mark.js")));
    await sealed.trustHooks();
    model.aside = () => JSON.stringify({ lessons: [RULE] });

    const { reflection } = await hardwon("learn", "--with", name, "--yes");

    expect(reflection).toMatchObject({ digests: 1, created: [{ title: RULE.title, status: "candidate" }] });
    expect(reflection.created[0].learner.version).toContain(`/${name}`);
    expect(model.requests.at(-1)?.text).toContain("Commit-Nachrichten auf Englisch");
    expect(model.requests.filter(({ isAside }) => !isAside)).toEqual([]);
    expect(JSON.stringify(model.requests)).not.toContain(PRIVATE);
    expect(existsSync(started)).toBe(false);

    expect((await hardwon("learn")).imported.runs).toBe(0);
    expect((await hardwon("sessions", "--all-projects")).sessions).toHaveLength(1);
    const kept = execFileSync(
      "sh",
      ["-c", "grep -rl 'Below is a digest' .claude* .codex .gemini 2>/dev/null; true"],
      {
        cwd: home,
        encoding: "utf8",
      },
    );
    expect(kept).toBe("");
  });

  test("the same set-up gives an ordinary session tools, hooks and the slash command", async () => {
    const [request] = await sealed.session(name === "codex" ? "Hello" : "/hardwon-reflect");
    expect(request?.text).toContain(name === "codex" ? "Hello" : "Call reflection_prepare");
    expect(existsSync(join(sealed.home, "started"))).toBe(true);
  });

  test("says so when it is signed out, and the digest stays due", async () => {
    const messages = JSON.stringify([{ role: "user", content: "Halte die Funktionen kurz und klar" }]);
    await hardwon("retain", "--session-id", "s2", "--messages", messages);
    for (const key of Object.keys(sealed.env))
      if (key.endsWith("API_KEY")) Reflect.deleteProperty(sealed.env, key);

    const { code, stderr } = await sealed.hardwon("learn", "--with", name, "--yes");

    expect([code, stderr]).toEqual([1, expect.stringContaining("is not signed in")]);
    expect((await hardwon("reflection", "prepare")).prompt).toContain("Halte die Funktionen");
  });
});
