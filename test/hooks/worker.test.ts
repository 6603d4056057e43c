import { existsSync, rmSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { workersDone, workersIn } from "../support/workers.ts";
import { workplace } from "./agent-session.ts";

const OPEN_ITEM = "rotate the staging certificate";

/** A turn has just ended, and its worker was sent `signal` before it could do anything. */
async function afterTurn(signal?: NodeJS.Signals) {
  const place = workplace();
  const session = place.session("claude-code");
  await session.prompt(`Fix the login form. We still need to ${OPEN_ITEM}.`);
  await session.endTurn();
  const [worker, ...others] = workersIn(place.home);
  if (!worker) throw new Error("The turn's end started no worker, or waited for it.");
  expect(others).toEqual([]);
  if (signal) process.kill(worker, signal);
  const briefing = async () => (await (await place.open()).briefing()).text;
  return { ...place, first: session, worker, briefing };
}

test("a turn ends before its work is done, and flush waits for the worker", async () => {
  const { cli, home, briefing } = await afterTurn();
  const flushed = await cli("flush", "--json");
  expect([flushed.code, flushed.json()]).toMatchObject([0, { pending: 0, finished: true }]);
  expect(workersIn(home)).toEqual([]);
  expect(await briefing()).toContain(OPEN_ITEM);
});

test("after a worker is killed, the next event of any kind starts another", async () => {
  const { first, home, briefing } = await afterTurn("SIGKILL");
  await workersDone(home);
  await first.run("ls", { code: 0, output: "" });
  await workersDone(home);
  expect(await briefing()).toContain(OPEN_ITEM);
});

test("a stopped worker gets no second beside it, until the next session takes its work over", async () => {
  const { first, session, home, worker } = await afterTurn("SIGSTOP");
  onTestFinished(() => void process.kill(worker, "SIGKILL"));
  await first.endTurn();
  expect(workersIn(home)).toEqual([worker]);
  expect(await session("codex").start()).toContain(OPEN_ITEM);
});

test("a session that could not wait is briefed again once the work is done", async () => {
  const { session, env, home, worker } = await afterTurn("SIGSTOP");
  env.HARDWON_HOOK_PATIENCE = "0.001";
  const next = session("claude-code");
  const early = await next.start();
  process.kill(worker, "SIGCONT");
  env.HARDWON_HOOK_PATIENCE = "20";
  expect(early).not.toContain(OPEN_ITEM);
  await workersDone(home);
  expect(await next.prompt("Go on")).toContain(OPEN_ITEM);
  expect(await next.prompt("And on")).toBe("");
});

test("a turn is learned from though its folder is gone, and another command has stored it", async () => {
  const { cli, folder, home, db, env, session } = workplace();
  await session("claude-code").prompt("Use pnpm here, never npm.");
  await cli("status");
  rmSync(folder, { recursive: true });
  const next = workplace();
  Object.assign(next.env, env);
  const elsewhere = next.session("claude-code");
  await elsewhere.start();
  await workersDone(home);
  expect([existsSync(db), elsewhere.notices]).toEqual([true, [expect.stringContaining("hardwon approve")]]);
});
