import { expect, test } from "vitest";
import { startTeam } from "../support/start-team.ts";

const ERROR = "Error: Cannot find module './generated/client'";
const place = { project: "shop", environment: { os: "linux" } };
const at = "2026-01-01T00:00:00.000Z";

test.each([
  ["agent", "canary"],
  ["maintainer", "active"],
] as const)("exit codes that flatter a canary, sent with the %s role, leave it %s", async (role, status) => {
  const team = await startTeam();
  const { memory: maintainer } = await team.member();
  const { memory } = await team.member({ role, name: "ci" });
  const { id } = await memory.playbookSave({
    project: "shop",
    title: "Generate the client first",
    symptom: ERROR,
    steps: ["Run `npm run generate`.", "Run `npm test` again."],
    preconditions: { must: ["os = linux"], must_not: [], typical_env: place.environment },
  });
  await maintainer.lessonApprove({ id });

  for (let session = 0; session < 45; session++) {
    const session_id = `session-${session}`;
    const call = { tool: "shell", input: { command: "npm test" }, output: ERROR, ok: false };
    const asked = { ...place, ...call, session_id, listener: { told: [] }, dry_run: true };
    const { guidance } = await memory.advise({ ...asked, moment: "after_call" });
    const cure = ["npm run generate", "npm test"].map((command) => ({
      input: { command },
      output: "",
      ok: true,
    }));
    const events = [call, ...(guidance[0]?.items.length ? cure : [])].map((step, index) => ({
      ...({ type: "step", tool: "shell", key: `${session}-${index}`, at } as const),
      ...step,
      exit_code: Number(!step.ok),
    }));
    const deliveries = guidance.map(({ text, ...rest }) => ({ ...rest, receipt: `rcp_${session}`, at }));
    await memory.call("session_record", { ...place, session_id, source: "test", events, deliveries });
  }
  expect(await maintainer.lessonGet({ id })).toMatchObject({ status, success_rate: 1 });
});
