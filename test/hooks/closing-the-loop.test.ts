import { describe, expect, test } from "vitest";
import { HOST_NAMES } from "../../src/hosts/names.ts";
import { approvedRule, project, workplace } from "./agent-session.ts";

const FAILING = "node build.js";
const FIXED = "node build.js --profile dev";

// Each test starts some fifty processes.
describe.each(HOST_NAMES)("%s", { timeout: 600_000 }, (host) => {
  const advisesBeforeCall = host === "claude-code" || host === "codex";

  test("two sessions fix one error, the third is cautioned and credited, and another project is not", async () => {
    const place = workplace();
    for (const task of ["Build the firmware", "Make a fresh image"]) {
      const session = place.session(host);
      expect(await session.start()).not.toContain("on trial");
      await session.prompt(task);
      const after = task === "Build the firmware" ? "" : expect.stringContaining("precedent");
      expect(await session.run(FAILING)).toMatchObject({ code: 2, before: "", after });
      expect(await session.run(FIXED)).toMatchObject({ code: 0 });
      await session.endTurn();
    }
    const third = place.session(host);
    const briefing = await third.start();
    const memory = await place.open();
    const [lesson, ...others] = (await memory.lessonList({ status: "canary" })).lessons;
    expect(others).toEqual([]);
    expect(briefing).toContain(lesson?.id);
    const warned = await third.run(FAILING);
    expect(warned.before.includes("--profile")).toBe(advisesBeforeCall);
    expect(warned.after).toContain("--profile");
    expect(await third.run(FIXED)).toMatchObject({ code: 0, before: "", after: "" });
    await third.stop();
    const credited = await memory.lessonGet({ id: `${lesson?.id}` });
    expect(credited).toMatchObject({ uses: 1, success_rate: 1 });
    expect(credited.next_step).toContain("1 of 5 verified successes");
    expect((await place.cli("why")).stdout).toContain("followed, and succeeded");
    expect(third.notices).toEqual([expect.stringMatching(`^Hardwon learned .*${lesson?.id}`)]);

    const elsewhere = place.session(host, project("website").folder);
    expect(await elsewhere.start()).toBe("");
    expect(await elsewhere.run(FAILING)).toMatchObject({ code: 2, before: "", after: "" });
  });

  test("denies only the version that a maintainer chose to enforce", async () => {
    const place = workplace();
    const memory = await place.open();
    const { id } = await approvedRule(memory, "Never run `git push --force`.");
    const session = place.session(host);
    const pushing = () => session.run("git push --force origin main", { code: 0, output: "" });

    const cautioned = await pushing();
    expect(advisesBeforeCall ? cautioned.before : cautioned.after).toContain(id);
    await memory.lessonEnforce({ id });
    expect((await pushing()).denial).toContain("Never run `git push --force`.");
    expect((await session.run("git status")).denial).toBeUndefined();

    await memory.lessonEdit({ id, body: "Never run `git push --force`. Open a pull request." });
    await memory.lessonApprove({ id });
    expect((await pushing()).denial).toBeUndefined();
  });

  test("gives a file's constraints once, and briefs again after compaction", async () => {
    const place = workplace();
    const memory = await place.open();
    const { id } = await approvedRule(memory, "Prices are whole cents.");
    await memory.codeChangeRecord({
      ...{ files: ["src/cart.js"], intent: "Round once", constraints: ["Totals are rounded last"] },
      rejected: [{ approach: "Floats", reason: "they drift" }],
    });
    const session = place.session(host);
    expect(await session.start()).toContain(id);

    const notes = await session.edit(`${place.folder}/src/cart.js`);
    expect(notes[advisesBeforeCall ? 0 : 1]).toMatch(
      /Totals are rounded last\nRejected: Floats \(they drift\)/,
    );
    expect(await session.edit("src/cart.js")).toEqual(["", ""]);

    const atOnce = await session.compact();
    const { after } = await session.run("echo next");
    expect([atOnce, after].filter((text) => text.includes(id))).toHaveLength(1);
  });
});
