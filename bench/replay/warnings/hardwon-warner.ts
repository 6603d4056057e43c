import { open } from "../../../src/index.ts";
import type { ReplayedRun } from "./load-runs.ts";
import type { Warner } from "./replay.ts";

/** The product as a user has it: import, consolidate, then `action_check` with nothing but the project. */
export async function hardwonWarner(training: readonly ReplayedRun[]): Promise<Warner> {
  const memory = await open({ db: ":memory:" });
  await memory.call("transcript_import", { paths: training.map(({ path }) => path) });
  await memory.call("memory_consolidate", {});
  return {
    async warn({ project }, { tool, input }) {
      const { cautions } = await memory.call("action_check", { project, tool, input });
      return cautions.map(({ title }) => title);
    },
    close: () => memory.close(),
  };
}
