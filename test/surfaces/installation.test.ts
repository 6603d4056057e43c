import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { ROOT } from "../support/project-paths.ts";
import { CLI } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";

// .ci/check-package.sh installs the real tarball. These are the installations that go wrong.

const node = (args: string[], input = "") => spawnSync(process.execPath, args, { input, encoding: "utf8" });

describe("on an unsupported Node", () => {
  const onNode = (version: string, ...args: string[]) => {
    const pretend = `Object.defineProperty(process.versions, "node", { value: "${version}" })`;
    return node(["--import", `data:text/javascript,${pretend}`, CLI, ...args]);
  };

  test.each(["18.20.4", "20.11.1"])("%s gets one sentence with the fix", (version) => {
    expect(onNode(version, "status")).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringMatching(/^Hardwon needs Node 20\.12 or later.*install a newer Node\.\n$/),
    });
  });

  test("a hook still lets the agent's call through", () => {
    expect(onNode("18.20.4", "hook", "codex")).toMatchObject({ status: 0, stdout: "" });
  });
});

describe.each([
  ["was never built", undefined],
  ["was built for something else", "not a library"],
])("when the SQLite driver %s", (_, binary) => {
  /** The built package, beside the real dependencies and the driver's JavaScript. */
  function install(): string {
    const folder = temporaryFolder();
    const [modules, driver] = [join(ROOT, "node_modules"), join(folder, "node_modules", "better-sqlite3")];
    for (const part of ["dist", "package.json"])
      cpSync(join(ROOT, part), join(folder, part), { recursive: true });
    for (const part of ["lib", "package.json"])
      cpSync(join(modules, "better-sqlite3", part), join(driver, part), { recursive: true });
    for (const name of readdirSync(modules).filter((each) => each !== "better-sqlite3"))
      symlinkSync(join(modules, name), join(folder, "node_modules", name));
    if (binary !== undefined) {
      mkdirSync(join(driver, "build", "Release"), { recursive: true });
      writeFileSync(join(driver, "build", "Release", "better_sqlite3.node"), binary);
    }
    return join(folder, "dist", "cli.js");
  }

  test("a command names the fix, with no stack trace", () => {
    const { status, stderr } = node([install(), "retain", "The API port is 8080."]);

    expect(status).toBe(1);
    expect(stderr.trimEnd().split("\n")).toEqual([
      expect.stringContaining("The SQLite driver is not built for this Node"),
      expect.stringContaining("npm rebuild better-sqlite3"),
    ]);
  });
});
