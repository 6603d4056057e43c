import { expect, test, vi } from "vitest";
import { gitRepository } from "../support/git-repository.ts";
import { startTeam } from "../support/start-team.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

function checkout(name: string) {
  const { folder, git } = gitRepository();
  git("remote", "add", "origin", `git@example.com:acme/${name}.git`);
  return {
    cwd: folder,
    rename: (to: string) => git("remote", "set-url", "origin", `git@example.com:acme/${to}.git`),
  };
}

const note = { messages: [{ role: "user", content: "The budget is 900 crowns." }] };

test("a renamed remote is the same project, also for a teammate who still has the old one", async () => {
  const { memory } = await (await startTeam()).member();
  const [mine, theirs] = [checkout("shop"), checkout("shop")];
  const homes = [temporaryFolder(), temporaryFolder()];
  vi.stubEnv("HOME", homes[1]);
  await memory.call("retain", { ...note, cwd: theirs.cwd });
  vi.stubEnv("HOME", homes[0]);
  await memory.call("retain", { ...note, cwd: mine.cwd });
  mine.rename("store");
  expect(JSON.stringify(await memory.call("recall", { query: "budget", cwd: mine.cwd }))).toContain("900");

  await memory.call("retain", { ...note, cwd: mine.cwd });
  vi.stubEnv("HOME", homes[1]);
  await memory.call("retain", { ...note, cwd: theirs.cwd });
  expect((await memory.call("project_list", {})).projects).toMatchObject([
    { name: "example.com/acme/store" },
  ]);
});

test("a limited token keeps its project through a rename, and claims no name by it", async () => {
  const team = await startTeam();
  const { memory } = await team.member({ role: "agent", projects: ["example.com/acme/shop"] });
  const { cwd, rename } = checkout("shop");
  await memory.call("retain", { ...note, cwd });
  rename("payroll");
  await memory.call("retain", { ...note, cwd });
  expect(JSON.stringify(await memory.call("recall", { query: "budget", cwd }))).toContain("900");
  expect(JSON.stringify(await (await team.member()).memory.call("project_list", {}))).not.toContain(
    "payroll",
  );
});
