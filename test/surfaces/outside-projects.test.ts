import { expect, test } from "vitest";
import { approvedRule, workplace } from "../hooks/agent-session.ts";
import { runCli } from "../support/run-cli.ts";

test("outside every project, a list says why it is empty and how to see them all", async () => {
  const place = workplace();
  const { id } = await approvedRule(await place.open(), "Prices are whole cents.");
  const elsewhere = (...args: string[]) => runCli(args, { cwd: place.home, env: place.env });

  const outside = await elsewhere("lessons");
  expect(outside.stdout).not.toContain(id);
  expect(outside.stderr).toContain("--all-projects");
  for (const result of [await elsewhere("lessons", "--all-projects"), await place.cli("lessons")])
    expect(result).toMatchObject({ stdout: expect.stringContaining(id), stderr: "" });
});
