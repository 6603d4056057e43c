import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { runCli } from "../support/run-cli.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { XPATH_PLAYBOOK } from "../support/xpath-playbook.ts";

const PROJECT = "github.com/acme/shop";

test("a token that is limited to this project lists its lessons, and passes the doctor", async () => {
  const { url, member } = await startTeam();
  const { id } = await (await member()).memory.playbookSave({ ...XPATH_PLAYBOOK, project: PROJECT });
  const { token } = await member({ role: "agent", projects: [PROJECT] });
  const cwd = temporaryFolder();
  execFileSync("git", ["init", "--quiet"], { cwd });
  execFileSync("git", ["remote", "add", "origin", `https://${PROJECT}`], { cwd });
  const hardwon = (command: string) =>
    runCli([command], { cwd, env: { HARDWON_URL: url, HARDWON_TOKEN: token } });

  expect(await hardwon("lessons")).toMatchObject({ code: 0, stdout: expect.stringContaining(id) });
  expect(await hardwon("doctor")).toMatchObject({ code: 0, stdout: expect.stringContaining(PROJECT) });
});

test("a missing token is named, and a wrong one fails the doctor", async () => {
  const { url } = await startTeam();
  expect(await runCli(["lessons"], { env: { HARDWON_URL: url } })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("HARDWON_TOKEN is not"),
  });
  const doctor = await runCli(["doctor"], { env: { HARDWON_URL: url, HARDWON_TOKEN: "hwn_wrong" } });
  expect(doctor).toMatchObject({ code: 1, stdout: expect.stringContaining("FAILED store") });
});

test("the token commands say that they don't reach the server", async () => {
  const { url, member } = await startTeam();
  const env = { HARDWON_URL: url, HARDWON_TOKEN: (await member()).token };
  expect((await runCli(["token", "list"], { env })).stderr).toContain("not_the_server");
});
