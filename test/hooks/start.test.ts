import { spawn } from "node:child_process";
import { once } from "node:events";
import { statSync } from "node:fs";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { HOST_EVENTS } from "../hosts/host-events.ts";
import { CLI, runCli } from "../support/run-cli.ts";
import { approvedRule, workplace } from "./agent-session.ts";

const events = HOST_EVENTS["claude-code"];

test("V8 accepts the bytecode that an earlier hook left", async () => {
  const { env, home, folder } = workplace();
  const stdin = JSON.stringify({ ...events.common("one", folder), ...events.before("ls", "call") });
  const cacheAfterHook = async (): Promise<bigint> => {
    const { stderr } = await runCli(["hook", "claude-code"], {
      env: { ...env, XDG_CACHE_HOME: home },
      stdin,
    });
    expect(stderr).toBe("");
    return statSync(join(home, "hardwon", `hook-${process.version}.bytecode`), { bigint: true }).mtimeNs;
  };
  expect(await cacheAfterHook()).toBe(await cacheAfterHook());
});

test("an event that arrives in parts is read whole", async () => {
  const place = workplace();
  await approvedRule(await place.open(), "Never run `npm publish`");
  const event = { ...events.common("one", place.folder), ...events.before("npm publish", "call") };
  const input = JSON.stringify({ ...event, padding: "x".repeat(1_000_000) });
  const hook = spawn(process.execPath, [CLI, "hook", "claude-code"], {
    env: { ...process.env, ...place.env },
  });
  const [answer, exit] = [text(hook.stdout), once(hook, "exit")];
  // This much fits in no pipe, so the hook is reading by the time it has been taken.
  await new Promise((resolve) => hook.stdin.write(input.slice(0, -1), resolve));
  await sleep(20);
  hook.stdin.end(input.slice(-1));
  expect(await answer).toContain("Never run `npm publish`");
  expect(await exit).toEqual([0, null]);
});
