import { expect, test } from "vitest";
import { openMemory } from "../../../test/support/open-memory.ts";
import { fails, works } from "../../../test/support/record-sessions.ts";

async function verdictOn(symptom, evidence) {
  const memory = await openMemory({ project: "shop" });
  const sessions = {
    lost: [fails("npm run e2e", "Error: unable to locate element #buy")],
    calm: [works("npm test")],
  };
  for (const [session_id, steps] of Object.entries(sessions)) {
    await memory.call("trajectory_record", { session_id, task: "Check out", steps, outcome: "unknown" });
  }
  const preconditions = {
    must: ["renderer = dom", "the page has loaded"],
    must_not: [],
    typical_env: { renderer: "dom" },
  };
  const lesson = await memory.call("playbook_save", {
    title: "A remedy",
    symptom,
    steps: ["Try again."],
    preconditions,
    evidence,
  });
  return lesson.checks.evaluation.verdict;
}

test("a hand-written playbook is judged on the sessions that it cites", async () => {
  expect(await verdictOn("element can't be located", ["lost"])).toBe("passed");
  expect(await verdictOn("the disk is full", ["lost"])).toBe("failed");
  expect(await verdictOn("the disk is full", ["calm"])).toBe("insufficient");
});
