import { existsSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { approvedRule, workplace } from "../../../../test/hooks/agent-session.ts";
import { openLean } from "../../../adapters/db/sqlite/lean-store.ts";
import { identify } from "../../../adapters/environment/local-workspaces.ts";
import { callProbe } from "../../../advice/match/probes.ts";
import { CallFilter } from "./call-filter.ts";
import { indexedLessons } from "./lean-knowledge.ts";

test.each(["open", "closed"])(
  "a call is ruled out only until the next write, by a writer left %s",
  async (writer) => {
    const { db, folder, open } = workplace();
    const identity = await identify(folder);
    const filter = (command = "ls") =>
      new CallFilter({ db, tenant: "local" }, identity, callProbe({ tool: "shell", input: { command } }));
    const rulesOut = (command: string) => filter(command).rulesOut();
    let secondsAgo = 60;

    async function forbid(command: string) {
      const memory = await open();
      await approvedRule(memory, `Never run \`${command}\`.`);
      if (writer === "closed") await memory.close();
    }
    function letTimePass() {
      const then = Date.now() / 1000 - secondsAgo--;
      for (const path of [db, `${db}-wal`].filter(existsSync)) utimesSync(path, then, then);
    }
    function refresh() {
      const stale = filter();
      const store = openLean(db, "local") ?? expect.fail("The store is not in today's format.");
      stale.refresh(() => indexedLessons(store, identity));
      store.close();
    }

    await forbid("git push --force");
    letTimePass();
    expect(rulesOut("make docs")).toBe(false);
    refresh();
    expect([rulesOut("make docs"), rulesOut("git push --force")]).toEqual([true, false]);

    await forbid("make docs");
    expect(rulesOut("make docs")).toBe(false);
    letTimePass();
    expect(rulesOut("make docs")).toBe(false);
    refresh();
    expect([rulesOut("make docs"), rulesOut("make fw")]).toEqual([false, true]);
  },
);
