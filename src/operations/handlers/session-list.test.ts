import { expect, test } from "vitest";
import { EACH_DATABASE } from "../../../test/support/new-store.ts";
import { openMemory } from "../../../test/support/open-memory.ts";

test.each(EACH_DATABASE)(
  "on %s, interleaved sessions are each listed once and counted whole",
  async (_, newDb) => {
    const memory = await openMemory({ db: await newDb() });
    const writes = [
      "shop a ann",
      "shop b ann",
      "blog a ann",
      "shop a bot",
      "shop c ann",
      "shop b bot",
      "shop c ann",
    ];
    const ids = [];
    for (const [index, write] of writes.entries()) {
      const [project, session_id, agent_id] = write.split(" ");
      const text = `Message ${index}\nand more`;
      ids.push((await memory.retain({ project, session_id, agent_id, text })).memories[0].id);
    }
    async function listed(owner = {}) {
      const rows = [];
      for (let cursor: string | null | undefined; cursor !== null; ) {
        const page = await memory.sessionList({ ...owner, limit: 1, cursor });
        rows.push(
          ...page.sessions.map(
            (each) => `${each.project} ${each.session_id} ${each.memories} ${each.opening}`,
          ),
        );
        cursor = page.next_cursor;
      }
      return rows;
    }

    expect(await listed()).toEqual([
      "shop c 2 Message 4",
      "shop b 2 Message 1",
      "shop a 2 Message 0",
      "blog a 1 Message 2",
    ]);
    expect(await listed({ project: "blog" })).toEqual(["blog a 1 Message 2"]);
    expect(await listed({ agent_id: "bot" })).toEqual(["shop b 1 Message 5", "shop a 1 Message 3"]);
    for (const id of [ids[6], ids[1]]) await memory.retract({ id });
    expect(await listed({ project: "shop" })).toEqual([
      "shop b 1 Message 5",
      "shop c 1 Message 4",
      "shop a 2 Message 0",
    ]);
  },
);
