import { spawnSync } from "node:child_process";
import { existsSync, lstatSync, mkdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { parse } from "smol-toml";
import { describe, expect, test } from "vitest";
import { HOST_NAMES } from "../../src/hosts/names.ts";
import { hookCommand, isOurHook, versionCommand } from "../../src/surfaces/setup/launcher.ts";
import { FOREIGN_HOOK, HOST_SAMPLES, pretty } from "../hosts/host-samples.ts";
import { EXAMPLE_TRANSCRIPTS, ROOT } from "../support/project-paths.ts";
import { runCli } from "../support/run-cli.ts";
import { temporaryFolder } from "../support/temporary-folder.ts";
import { workersDone } from "../support/workers.ts";

const SETTINGS = Object.assign({}, ...Object.values(HOST_SAMPLES).map(({ settings }) => settings));

function homeWith(files: Record<string, string>) {
  const name = "Test Üser (x)'s";
  const home = join(
    temporaryFolder(
      Object.fromEntries(Object.entries(files).map(([path, text]) => [join(name, path), text])),
    ),
    name,
  );
  mkdirSync(home, { recursive: true });
  const env = { HOME: home, USERPROFILE: home };
  const read = (path: string) => readFileSync(join(home, path), "utf8");
  return {
    home,
    env,
    read,
    readAll: () => Object.fromEntries(Object.keys(files).map((path) => [path, read(path)])),
    hardwon: (...args: string[]) => runCli(args, { cwd: home, env }),
  };
}

describe("init and uninstall", () => {
  test("connect every host found, twice as once, and give back every byte", async () => {
    const { hardwon, read, readAll } = homeWith(SETTINGS);

    expect((await hardwon("init", "--yes", "--json")).json()).toMatchObject({
      hosts: HOST_NAMES,
      applied: true,
    });
    const installed = readAll();
    for (const text of Object.values(installed)) expect(text).toContain("cli.js");
    expect(JSON.parse(read(".claude/settings.json").slice(1)).hooks.PreToolUse).toMatchObject([
      FOREIGN_HOOK,
      {},
    ]);
    expect(parse(read(".codex/config.toml")).mcp_servers).toMatchObject({
      docs: {},
      hardwon: { command: expect.stringContaining(basename(process.execPath)) },
    });

    expect((await hardwon("init", "--yes", "--json")).json().changes).toEqual([]);
    await hardwon("uninstall", "--yes");
    expect(readAll()).toEqual(SETTINGS);
  });

  test("without --yes or a terminal, the change is only shown", async () => {
    const { hardwon, readAll } = homeWith(SETTINGS);
    expect(await hardwon("init", "gemini")).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"BeforeTool"'),
    });
    expect((await hardwon("init", "--dry-run", "--yes")).code).toBe(0);
    expect(readAll()).toEqual(SETTINGS);
  });

  test.each([
    [".cursor/mcp.json", '{\n  "mcpServers": {\n'],
    [".claude/settings.json", '{ "hooks": { "Stop": "mine" } }'],
    [".gemini/settings.json", "[]"],
    [".codex/config.toml", "model = "],
    [".codex/config.toml", 'mcp_servers = { docs = { command = "docs-mcp" } }\n'],
  ])("a %s that holds %j is named, and no file is changed", async (path, text) => {
    const files = { ...SETTINGS, [path]: text };
    const { hardwon, readAll } = homeWith(files);
    expect(await hardwon("init", "--yes")).toMatchObject({ code: 2, stderr: expect.stringContaining(path) });
    expect(readAll()).toEqual(files);
  });

  test("writes through a link, and replaces the hooks of a Hardwon that has moved", async () => {
    const moved = {
      hooks: [
        { type: "command", command: "node /old/hardwon/dist/cli.js hook gemini" },
        ...FOREIGN_HOOK.hooks,
      ],
    };
    const { home, hardwon, read } = homeWith({
      "dotfiles/gemini.json": pretty({ hooks: { AfterTool: [moved] } }),
    });
    const link = join(home, ".gemini", "settings.json");
    mkdirSync(dirname(link));
    symlinkSync(join(home, "dotfiles", "gemini.json"), link);

    await hardwon("init", "--yes");

    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(JSON.parse(read("dotfiles/gemini.json")).hooks.AfterTool).toMatchObject([
      { hooks: FOREIGN_HOOK.hooks },
      {},
    ]);
  });

  test("hooks and the MCP server are given the tenant, and are recognised again", async () => {
    const { hardwon, read } = homeWith(SETTINGS);
    await hardwon("init", "cursor", "--yes", "--tenant", "acme");
    expect(read(".cursor/hooks.json")).toContain("hook cursor --tenant acme");
    expect(JSON.parse(read(".cursor/mcp.json")).mcpServers.hardwon.args.slice(-2)).toEqual([
      "--tenant",
      "acme",
    ]);
    expect((await hardwon("doctor")).code).toBe(0);

    await hardwon("uninstall", "cursor", "--yes");
    expect(read(".cursor/hooks.json")).toBe(SETTINGS[".cursor/hooks.json"]);
  });

  test("a hook's command runs from a folder with spaces, quotes and accents", async () => {
    const { home, env } = homeWith({});
    symlinkSync(ROOT, join(home, "hardwon"));
    const launcher = {
      node: process.execPath,
      script: join(home, "hardwon", "dist", "cli.js"),
      db: join(home, "store.db"),
    };
    const command = hookCommand(launcher, "claude-code");
    const input = JSON.stringify({ hook_event_name: "Stop", session_id: "s1", cwd: home });

    expect(
      spawnSync(command, { shell: true, input, env: { ...process.env, ...env }, encoding: "utf8" }),
    ).toMatchObject({ status: 0, stderr: "" });

    await workersDone(home);

    const afterUpgrade = hookCommand({ ...launcher, node: join(home, "removed", "node") }, "claude-code");
    const PATH = dirname(process.execPath);
    expect(spawnSync(versionCommand(afterUpgrade), { shell: true, env: { ...env, PATH } }).status).toBe(0);

    const onWindows = hookCommand(
      { ...launcher, script: "C:\\Test Üser (x)\\dist\\cli.js", db: undefined },
      "codex",
      "win32",
    );
    expect(onWindows).toBe('node "C:/Test Üser (x)/dist/cli.js" hook codex');
    expect([command, onWindows, "other-tool hook codex"].map(isOurHook)).toEqual([true, true, false]);
  });
});

test("status counts what was captured, and each lesson's repeat failures", async () => {
  const { hardwon } = homeWith({});
  await hardwon("learn", EXAMPLE_TRANSCRIPTS);
  expect((await hardwon("status", "--json")).json()).toMatchObject({
    sessions: 7,
    tool_calls: 28,
    lessons: { canary: 2, candidate: 0 },
    effects: [{ failures_before: 3, failures_since: 0 }, { failures_before: 2 }],
  });
});

test("learn suggests init only until an agent is connected", async () => {
  const { hardwon } = homeWith({ ".gemini/settings.json": "{ not json" });
  expect((await hardwon("learn", EXAMPLE_TRANSCRIPTS)).stdout).toContain("hardwon init");
  await hardwon("init", "cursor", "--yes");
  expect((await hardwon("learn", EXAMPLE_TRANSCRIPTS)).stdout).not.toContain("hardwon init");
});

test("status says when hooks are paused", async () => {
  const { hardwon } = homeWith({});
  await hardwon("pause");
  expect((await hardwon("status")).stdout).toContain("Hooks are paused");
  await hardwon("resume");
  expect((await hardwon("status")).stdout).not.toContain("paused");
});

describe("doctor", () => {
  const failed = (report) => report.json().checks.filter(({ ok }) => !ok);

  test("passes on a sound set-up, and leaves no memory behind", async () => {
    const { hardwon } = homeWith(SETTINGS);
    await hardwon("init", "cursor", "--yes");
    const report = await hardwon("doctor", "--json");
    expect([report.code, failed(report)]).toEqual([0, []]);
    expect(report.json().checks.map(({ name }) => name)).toEqual(
      expect.arrayContaining(["write", "recall", "cursor"]),
    );
    expect((await hardwon("status", "--json")).json().memories).toBe(0);
  });

  test("knows the plugin, and that it doubles the hooks until init takes its own out", async () => {
    const { home, hardwon, read } = homeWith({ ".claude/settings.json": "{}" });
    const state = async () => (await hardwon("status", "--json")).json().hosts[0];
    await hardwon("init", "--yes");
    const settings = {
      ...JSON.parse(read(".claude/settings.json")),
      enabledPlugins: { "hardwon@hardwon": true },
    };
    writeFileSync(join(home, ".claude/settings.json"), pretty(settings));
    expect(failed(await hardwon("doctor", "--json"))).toMatchObject([
      { name: "claude-code", message: expect.stringContaining("doubled") },
    ]);

    await hardwon("init", "--yes");
    expect(read(".claude/settings.json") + read(".claude.json")).not.toContain("cli.js");
    expect(await state()).toMatchObject({ connected_by: ["plugin"], problem: null, last_fired_at: null });
  });

  test("says that Codex's hooks are not trusted, that Gemini doesn't trust the folder, and when each fired", async () => {
    const { home, env, hardwon } = homeWith(SETTINGS);
    await hardwon("init", "codex", "gemini", "--yes");
    const stdin = JSON.stringify({ hook_event_name: "SessionStart", session_id: "s1", cwd: home });
    await runCli(["hook", "gemini"], { env, stdin });

    const report = await hardwon("doctor", "--json");
    expect(failed(report)).toMatchObject([
      { name: "codex", message: expect.stringMatching(/not trusted yet.*No hook has fired/) },
    ]);
    expect(report.stdout).toMatch(/until you trust the folder. A hook last fired at \d{4}-/);
  });

  test("names the fix for a damaged store and for hooks that can't start", async () => {
    const { home, hardwon } = homeWith({
      ".cursor/hooks.json": pretty({
        hooks: { stop: [{ command: "node /moved/hardwon/dist/cli.js hook cursor" }] },
      }),
    });
    writeFileSync(join(home, "store.db"), "damaged");
    const report = await hardwon("doctor", "--json", "--db", "store.db");
    expect(report.code).toBe(1);
    expect(failed(report)).toMatchObject([
      { name: "store", fix: expect.stringContaining("backup") },
      { name: "cursor", fix: expect.stringContaining("hardwon init cursor") },
    ]);
    expect(existsSync(join(home, "store.db-wal"))).toBe(false);
  });
});
