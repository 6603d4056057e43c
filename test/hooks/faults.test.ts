import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Sqlite from "better-sqlite3";
import { describe, expect, test } from "vitest";
import { HOST_NAMES } from "../../src/hosts/names.ts";
import { outputSchema } from "../hosts/host-contracts.ts";
import { CLI, runCli } from "../support/run-cli.ts";
import { startTeam } from "../support/start-team.ts";
import { type agentSession, approvedRule, workplace } from "./agent-session.ts";

async function wholeTurn(session: ReturnType<typeof agentSession>): Promise<void> {
  await session.start();
  await session.prompt("The region is eu-west");
  await session.run("node build.js");
  await session.stop();
  // What the worker met is told at the next event.
  await session.prompt("");
}

describe("a hook that meets trouble", () => {
  test.each(HOST_NAMES)("%s: a damaged store costs one warning, and no capture", async (host) => {
    const place = workplace();
    // debug output never reaches stdout. Cursor's warning shares stderr with it.
    if (host !== "cursor") place.env.HARDWON_DEBUG = "1";
    const rubbish = "this is no database\n".repeat(500);
    writeFileSync(place.db, rubbish);
    const session = place.session(host);
    await wholeTurn(session);

    expect(session.notices).toEqual([expect.stringContaining("is damaged")]);
    expect(readFileSync(place.db, "utf8")).toBe(rubbish);
    rmSync(place.db);
    await place.cli("flush");
    expect((await place.cli("recall", "region")).stdout).toContain("eu-west");
  });

  test.each(["begin immediate", "pragma locking_mode = exclusive; begin exclusive"])(
    "a store held by `%s` is caught up with later",
    async (lock) => {
      const place = workplace();
      await place.cli("flush");
      const holder = new Sqlite(place.db).exec(lock);
      const session = place.session("claude-code");
      await wholeTurn(session);
      holder.close();

      expect(session.notices).toEqual([expect.stringContaining("is locked")]);
      const next = place.session("claude-code");
      await next.start();
      expect(next.notices).toEqual([]);
      expect((await (await place.open()).recall({ query: "region" })).results[0]?.text).toContain("eu-west");
    },
  );

  test("hooks work against a server, and keep their captures while it is down", async () => {
    const place = workplace();
    const team = await startTeam({}, { policy: "solo" });
    const { token, memory } = await team.member();
    Object.assign(place.env, { HARDWON_URL: team.url, HARDWON_TOKEN: token });
    const title = "Run `node build.js` only with `--profile`.";
    const { id } = await memory.lessonPropose({
      kind: "rule",
      title,
      body: title,
      project: "example.com/acme/firmware",
    });
    await memory.lessonApprove({ id });

    const served = place.session("claude-code");
    expect((await served.run("node build.js")).before).toContain(id);
    await served.run("node build.js --profile dev");
    expect(await served.stop()).toBe("");
    expect(await memory.lessonGet({ id })).toMatchObject({ uses: 1, success_rate: 1 });

    await team.stop();
    const unserved = place.session("claude-code");
    await wholeTurn(unserved);
    expect(unserved.notices).toEqual([expect.stringContaining("No answer from")]);
    expect((await place.cli("flush", "--json")).json().pending).toBe(3);
  });

  test.each(HOST_NAMES)("%s: bad stdin and unknown flags get valid output and one warning", async (host) => {
    const { env } = workplace();
    const inputs = [
      "",
      "{ not json",
      "[1]",
      new Uint8Array([0xff, 0, 0xfe]),
      '{"hook_event_name":{"toString":1},"tool_input":7}',
    ];
    let said = "";
    for (const stdin of inputs) {
      const { code, stdout, stderr } = await runCli(["hook", host, "--no-such-flag"], { env, stdin });
      expect(code).toBe(0);
      outputSchema(host, "unknown").parse(JSON.parse(stdout || "{}"));
      said += stdout + stderr;
    }
    expect(said.match(/Hardwon warning/g)).toHaveLength(1);
  });

  test("an unknown host, or a stdin that never closes, holds nothing up", async () => {
    const { env } = workplace();
    const unknown = await runCli(["--db", "x.db", "hook", "emacs"], { env, stdin: "{}" });
    expect([unknown.code, unknown.json()]).toEqual([0, {}]);
    expect(unknown.stderr).toContain("claude-code, codex, gemini, cursor");
    const child = spawn(process.execPath, [CLI, "hook", "codex"], { env: { ...process.env, ...env } });
    expect(await once(child, "exit")).toEqual([0, null]);
  });
});

test("after ten writes that the store refused, the next session warns, doctor fails, and they can be tried again", async () => {
  const place = workplace();
  await place.cli("flush");
  const file = new Sqlite(place.db);
  file.exec("create trigger refuse before insert on runs begin select raise(abort, 'no room'); end");
  const first = place.session("claude-code");
  for (let index = 0; index < 10; index++) await first.prompt(`Note ${index}`);
  await first.stop("");

  const next = place.session("claude-code");
  await next.start();
  expect(next.notices).toEqual([expect.stringContaining("10 earlier writes failed")]);
  const doctor = await place.cli("doctor");
  expect([doctor.code, doctor.stdout]).toEqual([1, expect.stringContaining("10 writes were refused")]);
  file.exec("drop trigger refuse").close();
  expect((await place.cli("flush", "--retry", "--json")).json()).toMatchObject({ stored: 10, failed: 0 });
});

test("captures that could not even be queued are counted for the next session", async () => {
  const place = workplace();
  place.env.XDG_DATA_HOME = join(place.home, "a-file");
  place.env.XDG_CACHE_HOME = join(place.home, "cache");
  writeFileSync(place.env.XDG_DATA_HOME, "");
  const first = place.session("gemini");
  for (const text of ["One", "Two"]) await first.prompt(text);
  expect(first.notices).toHaveLength(1);

  const next = place.session("gemini");
  await next.start();
  expect(next.notices).toEqual([expect.stringContaining("2 earlier events could not be written")]);
});

test("a disk that stops taking writes in the middle of a session gets a warning at once", async () => {
  const place = workplace();
  const session = place.session("claude-code");
  await session.start();
  // Neither the spool nor the log that remembers warnings can be written from here on.
  place.env.XDG_DATA_HOME = place.env.XDG_CACHE_HOME = join(place.home, "a-file");
  writeFileSync(place.env.XDG_DATA_HOME, "");
  await session.prompt("The region is eu-west");
  expect(session.notices).toEqual([expect.stringContaining("it is not being remembered")]);
});

test("no hook calls the configured model, and a project's settings can tighten the policy", async () => {
  const place = workplace();
  const team = await startTeam();
  // Any request to this server of the test's own would show in its log.
  const model = { base_url: team.url, name: "slow" };
  writeFileSync(join(place.folder, "hardwon.config.json"), JSON.stringify({ model, policy: "team" }));
  expect((await place.cli("trust", "--yes")).code).toBe(0);
  const logged = team.logged.length;
  const memory = await place.open();
  await approvedRule(memory, "Prices are whole cents.");

  const sessions = Array.from({ length: 24 }, () => place.session("codex"));
  const briefed = new Set<boolean>();
  for (const session of sessions)
    if (briefed.size < 2) briefed.add((await session.start()).includes("whole cents"));
  expect(briefed.size).toBe(2);

  await wholeTurn(place.session("claude-code"));
  expect(team.logged).toHaveLength(logged);
  expect((await memory.recall({ query: "region" })).results[0]?.text).toContain("eu-west");
});
