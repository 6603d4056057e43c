import { expect, test } from "vitest";
import { approvedRule, workplace } from "./agent-session.ts";

const WORKED = { code: 0, output: "done" };

test("hooks know what a session has said and done, until it is forgotten", async () => {
  const { open, session, cli } = workplace();
  const agent = session("claude-code");
  await agent.prompt("No, use pnpm here, never npm");
  expect((await agent.run("npm install", WORKED)).before).toContain("No, use pnpm here, never npm");

  const memory = await open();
  await memory.lessonEnforce({ id: (await approvedRule(memory, "Run `make gen` before `make test`.")).id });
  expect((await agent.run("make test", WORKED)).denial).toContain("make gen");
  await agent.run("make gen", WORKED);
  expect(await agent.run("make test", WORKED)).toMatchObject({ denial: undefined, before: "" });

  const fail = async () => (await agent.run("./deploy.sh", { code: 1, output: "no luck" })).after;
  expect([await fail(), await fail(), await fail()]).toEqual([
    "",
    "",
    expect.stringContaining("three times"),
  ]);

  await agent.stop();
  expect((await cli("forget", "--session-id", agent.id, "--no-dry-run", "--yes")).stderr).toBe("");
  expect((await agent.run("npm install", WORKED)).before).toBe("");
});
