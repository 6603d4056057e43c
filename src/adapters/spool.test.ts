import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { HardwonError } from "../core/errors.ts";
import { Spool } from "./spool.ts";

function spoolOf(destination: string, texts: string[]) {
  const spool = new Spool(destination);
  for (const text of texts) spool.add({ operation: "retain", input: { text } });
  return spool;
}

test("keeps the order, stops where the destination is down, and sets aside what can never succeed", async () => {
  const spool = spoolOf("order", ["a", "bad", "b", "down", "c"]);
  const sent = [];
  let up = false;
  const send = async ({ input: { text } }) => {
    if (text === "bad") throw new HardwonError("invalid_input", "no such field", "");
    if (text === "down" && !up) throw new HardwonError("unavailable", "down", "");
    sent.push(text);
  };

  expect(await spool.drain(send)).toEqual({
    sent: 2,
    left: 2,
    refused: ["no such field"],
    stopped_by: "down",
  });
  up = true;
  expect(await spool.drain(send)).toEqual({ sent: 2, left: 0, refused: [] });
  expect(sent).toEqual(["a", "b", "down", "c"]);
  expect(readdirSync(join(spool.folder, "refused"))).toHaveLength(1);
});

test("two drains at once send each call once", async () => {
  const spool = spoolOf("twice", ["a", "b", "c"]);
  const drains = await Promise.all([1, 2].map(() => spool.drain(() => Promise.resolve())));
  expect(drains.map(({ sent }) => sent)).toEqual([3, 0]);
});

test("takes over from a drain whose process died, and leaves what the deadline has no room for", async () => {
  const spool = spoolOf("died", ["a"]);
  writeFileSync(join(spool.folder, "draining"), `${spawnSync(process.execPath, ["-e", "0"]).pid}`);
  expect(await spool.drain(() => Promise.resolve(), 0)).toMatchObject({ sent: 0, left: 1 });
  expect(await spool.drain(() => Promise.resolve())).toMatchObject({ sent: 1, left: 0 });
});

test("a queue that can't be written to says so, and keeps what it holds", async () => {
  const [stuck, blocked] = [spoolOf("stuck", ["a"]), new Spool("blocked")];
  // A folder in the place of an abandoned lock can't be removed as a file is.
  mkdirSync(join(stuck.folder, "draining"));
  utimesSync(join(stuck.folder, "draining"), 0, 0);
  writeFileSync(blocked.folder, "");

  const drained = await stuck.drain(() => Promise.resolve());

  expect(drained).toMatchObject({ sent: 0, left: 1, stopped_by: expect.stringContaining(stuck.folder) });
  expect(() => blocked.add({ operation: "retain", input: {} })).toThrow("can't be written to");
});
