import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { workplace } from "../../test/hooks/agent-session.ts";
import { openMemory } from "../../test/support/open-memory.ts";
import { destinationOf } from "./destination.ts";

test("forget erases a write that a drain had already read, though it was its project's first", async () => {
  const { db } = workplace();
  const memory = await openMemory({ db });
  const spool = destinationOf({ db }).spool();
  const write = { project: "shop", text: "The vault's door sticks.", infer: false };
  spool.add({ operation: "retain", input: write });

  const draining = spool.drain(() => sleep(200).then(() => memory.retain(write)));
  const { erased } = await memory.forget({ project: "shop", dry_run: false });
  expect(await draining).toMatchObject({ sent: 1 });
  expect(erased).toBeGreaterThan(0);
  expect((await memory.memoryList({})).memories).toEqual([]);
});

test("forget deletes its owner's waiting writes, and lets the others' be sent", async () => {
  const { db } = workplace();
  const memory = await openMemory({ db });
  const spool = destinationOf({ db }).spool();
  for (const user_id of ["ana", "ben"]) spool.add({ operation: "retain", input: { user_id, text: "Hello" } });

  await memory.forget({ user_id: "ana", dry_run: false });
  const sent: unknown[] = [];
  await spool.drain(async ({ input }) => sent.push(input.user_id));
  expect(sent).toEqual(["ben"]);
});
