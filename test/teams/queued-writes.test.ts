import { expect, test } from "vitest";
import { spoolFor } from "../../src/sdk/remote/outbox.ts";
import { runCli } from "../support/run-cli.ts";
import { startTeam } from "../support/start-team.ts";

test.each([
  ["agent", "lessons", "model"],
  ["maintainer", "flush", "person"],
])("a write queued in the %s role keeps it when `hardwon %s` sends it", async (role, command, origin) => {
  const { url, member } = await startTeam();
  const { token, memory } = await member();
  spoolFor({ url, token }).add({ operation: "retain", role, input: { text: "Queued earlier" } });
  await runCli([command], { env: { HARDWON_URL: url, HARDWON_TOKEN: token } });
  expect((await memory.memoryList()).memories).toMatchObject([{ origin }]);
});

test("commands that find the server down don't queue a waiting write again", async () => {
  const { url, member, stop } = await startTeam();
  const { token } = await member();
  await stop();
  const env = { HARDWON_URL: url, HARDWON_TOKEN: token };
  for (const args of [["retain", "A note"], ["recall", "note"], ["flush"]]) await runCli(args, { env });
  expect(spoolFor({ url, token }).count()).toBe(1);
});
