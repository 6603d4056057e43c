import { execFileSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, realpathSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { beforeEach, describe, expect, it } from "vitest";
import { openContext } from "../../test/support/open-memory.ts";
import { temporaryFolder } from "../../test/support/temporary-folder.ts";
import { checkPreconditions } from "../conditions/check-preconditions.ts";
import { pathWithin } from "../conditions/project-aliases.ts";
import { rememberFacts } from "../memory/projects/project-facts.ts";
import { resolveProject } from "../memory/projects/resolve-project.ts";
import { locate } from "./locate.ts";

const SSH = "git@example.com:acme/shop.git";
const AUTHOR = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
const git = (cwd, ...words) =>
  execFileSync("git", [...AUTHOR, ...words], { cwd, stdio: "pipe" })
    .toString()
    .trim();

function repository({ remote = "", at = temporaryFolder(), commit = true } = {}) {
  mkdirSync(at, { recursive: true });
  git(at, "init", "-b", "trunk");
  if (commit) git(at, "commit", "--allow-empty", "-m", randomUUID());
  if (remote) git(at, "remote", "add", "origin", remote);
  return at;
}

function cloneOf(starter: string, address: string) {
  const at = temporaryFolder();
  git(at, "clone", starter, ".");
  if (address) git(at, "remote", "set-url", "origin", address);
  return at;
}

let context: Awaited<ReturnType<typeof openContext>>;
beforeEach(async () => {
  context = await openContext();
});
const write = async (input) => (await locate(context, input, "write")).project;
const read = async (input) => (await locate(context, input, "read")).project;

describe("one project", () => {
  it("is reached by every spelling of its remote, and no credential is stored", async () => {
    const withToken = `https://bot:${"s3cr"}et@Example.com:443/Acme/Shop.git/`;
    const { id, name } = await write({ cwd: repository({ remote: withToken }) });
    expect(name).toBe("example.com/acme/shop");
    for (const project of [SSH, withToken, "ssh://git@example.com:22/acme/shop", name, "acme/shop"]) {
      expect((await read({ project })).id).toBe(id);
    }
    expect((await read({ cwd: repository({ remote: SSH }) })).id).toBe(id);
    expect(JSON.stringify(await context.store.projects.list())).not.toContain("s3cr");
  });

  it("is shared by subfolders and worktrees, each with its own branch", async () => {
    const [top, worktree] = [repository(), join(temporaryFolder(), "fix")];
    mkdirSync(join(top, "src"));
    git(top, "worktree", "add", "-b", "fix", worktree);
    const { id, name } = await write({ cwd: join(top, "src") });
    const place = await locate(context, { cwd: worktree }, "read");
    expect([place.project.id, name]).toEqual([id, realpathSync(top)]);
    expect(await place.environment()).toMatchObject({ "git.branch": "fix" });
  });

  it.each([true, false])("outlives a new remote, a rename and a move (with commits: %s)", async (commit) => {
    const top = repository({ commit });
    const first = await write({ cwd: top });
    git(top, "remote", "add", "origin", SSH);
    expect(await write({ cwd: top })).toMatchObject({ id: first.id, name: "example.com/acme/shop" });
    git(top, "remote", "set-url", "origin", "https://example.com/acme/store");
    const moved = join(temporaryFolder(), "moved");
    renameSync(top, moved);
    await write({ cwd: moved });

    const place = await locate(context, { project: SSH }, "write");
    expect(place.project).toMatchObject({ id: first.id, name: "example.com/acme/store" });
    const must = [`project = ${first.name}`, "project = example.com/acme/shop"];
    expect(checkPreconditions({ must, must_not: [] }, await place.environment()).applies).toBe(true);
  });

  it.each(["path", "remote", "name"])("is met by a checkout after a run gave only its %s", async (part) => {
    const at = join(temporaryFolder(), "shop");
    const { id } = await resolveProject(
      context,
      { [part]: { path: at, remote: SSH, name: "acme/shop" }[part] },
      "write",
    );
    expect(await write({ cwd: repository({ remote: SSH, at }) })).toMatchObject({
      id,
      name: "example.com/acme/shop",
    });
  });

  it("has one path and one relative path under Windows rules", async () => {
    const { id } = await resolveProject(context, { path: "C:\\Repo\\" }, "write");
    expect((await read({ project: "c:/repo" })).id).toBe(id);
    expect(["C:\\Repo\\src\\a.ts", "c:/repo/src/a.ts"].map((file) => pathWithin("C:\\Repo", file))).toEqual([
      "src/a.ts",
      "src/a.ts",
    ]);
  });
});

describe("different projects", () => {
  it("are unrelated folders of one name, forks, and one name on two hosts", async () => {
    const [origin, fork] = [repository({ remote: SSH }), temporaryFolder()];
    git(fork, "clone", origin, ".");
    git(fork, "remote", "set-url", "origin", "git@example.com:other/shop.git");
    const folders = [1, 2].map(() => join(temporaryFolder({ "app/a.txt": "" }), "app"));
    for (const cwd of [origin, fork, ...folders]) await write({ cwd });
    await write({ project: "example.org/acme/shop" });
    expect(await context.store.projects.list()).toHaveLength(5);
  });

  it.each(["", SSH])(
    "are two clones of a starter (at %j) that are used, and then given their own remotes",
    async (address) => {
      const clones = [repository()].flatMap((starter) => [
        cloneOf(starter, address),
        cloneOf(starter, address),
      ]);
      for (const cwd of clones) await write({ cwd });
      for (const [client, cwd] of clones.entries())
        git(cwd, "remote", "set-url", "origin", `git@example.com:client${client}/site`);
      const [second, first] = [await write({ cwd: clones[1] }), await write({ cwd: clones[0] })];
      expect([first.name, second.name]).toEqual(["example.com/client0/site", "example.com/client1/site"]);
      expect(first.id).not.toBe(second.id);
      expect((await read({ cwd: clones[1] })).id).toBe(second.id);
    },
  );

  it("are a starter's clone that was given its own remote, and the next clone", async () => {
    const starter = repository();
    const [first, next] = [cloneOf(starter, SSH), cloneOf(starter, SSH)];
    const { id } = await write({ cwd: first });
    git(first, "remote", "set-url", "origin", "git@example.com:client/site");
    expect((await write({ cwd: first })).id).toBe(id);
    expect((await write({ cwd: next })).id).not.toBe(id);
    expect(context.warnings).toMatchObject([{ code: "project_split" }]);
  });

  it("are two repositories that held one path, which then leads to the later", async () => {
    const at = repository();
    const earlier = await write({ cwd: at });
    rmSync(at, { recursive: true });
    const later = await write({ cwd: repository({ at }) });
    rmSync(at, { recursive: true });
    expect(later.id).not.toBe(earlier.id);
    expect((await read({ project: at })).id).toBe(later.id);
  });

  it("are a bare name and a remote that ends in it, with a warning that names the remote", async () => {
    const { id } = await write({ project: SSH });
    expect((await read({ project: "shop" })).id).not.toBe(id);
    expect(context.warnings).toEqual([
      { code: "project_unknown", message: expect.stringContaining("example.com/acme/shop") },
    ]);
  });
});

describe("a place", () => {
  it("stores nothing on a read", async () => {
    await read({ cwd: repository({ remote: SSH }) });
    expect(await context.store.projects.list()).toEqual([]);
  });

  it("takes records of no project only when its project was detected", async () => {
    const cwd = temporaryFolder();
    expect((await locate(context, { cwd }, "read")).filter.or_no_project).toBe(true);
    expect((await locate(context, { cwd, project: "shop" }, "read")).filter.or_no_project).toBeUndefined();
  });

  it("puts given facts over detected ones over the newest that runs showed", async () => {
    const project = await write({ project: "shop" });
    await rememberFacts(
      context,
      project,
      { renderer: "dom", lang: "go", module_type: "esm" },
      "2025-03-01T00:00:00Z",
    );
    await rememberFacts(context, project, { renderer: "canvas", "dep.old": "1.0.0" }, "2025-01-01T00:00:00Z");
    const cwd = temporaryFolder({ "package.json": "{}" });
    const facts = await (
      await locate(context, { project: "shop", cwd, environment: { LANG: "rust" } }, "read")
    ).environment();
    expect(facts).toMatchObject({ project: "shop", renderer: "dom", module_type: "commonjs", lang: "rust" });
    expect(facts).not.toHaveProperty(["dep.old"]);
  });

  it("can't be a folder on a server", async () => {
    const server = { ...context, machine: undefined };
    await expect(locate(server, { cwd: temporaryFolder() }, "read")).rejects.toMatchObject({
      code: "invalid_input",
    });
  });
});
