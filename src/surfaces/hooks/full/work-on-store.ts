import { probeWriting } from "../../../adapters/db/sqlite/lean-store.ts";
import { statOf } from "../../../adapters/files/paths.ts";
import type { SpooledCall } from "../../../adapters/spool.ts";
import { messageOf } from "../../../core/errors.ts";
import type { Destination } from "../../../sdk/destination.ts";
import type { Connection } from "../../../sdk/track-calls.ts";
import type { Backlog } from "../backlog.ts";
import { drainCaptured } from "./drain-captured.ts";
import { doChores, learnFromSession } from "./flush.ts";
import { openForHook } from "./open-for-hook.ts";
import { reflectDaily } from "./reflect-daily.ts";

/** How long to wait for another process that is storing captures. What is left goes in with the next turn. */
const STORING_BUDGET = 60_000;

/**
 * The worker's work: every chore, each under the settings of the folder that it came from. Returns what
 * stopped it. `cli` is the path of Hardwon's command.
 */
export async function workOnStore(
  destination: Destination,
  backlog: Backlog,
  cli: string,
): Promise<string | undefined> {
  const { file, options } = destination;
  const connections = new Map<string | undefined, Connection>();
  let failure: string | undefined;

  async function memoryFor({ cwd: given }: SpooledCall): Promise<Connection> {
    // A worktree may be gone by now.
    const cwd = given !== undefined && statOf(given) ? given : undefined;
    const memory = connections.get(cwd) ?? (await openForHook(options, cwd));
    connections.set(cwd, memory);
    return memory;
  }

  /** A chore that fails to store is dropped all the same: the captures stay, and the next turn asks again. */
  async function store(chore: SpooledCall): Promise<void> {
    const cause = await memoryFor(chore)
      .then(async (memory) => (await drainCaptured(memory, options, STORING_BUDGET)).stopped_by)
      .catch(messageOf);
    failure = cause;
    backlog.setFailure(cause);
  }

  async function learn(chore: SpooledCall): Promise<void> {
    backlog.addNews(await learnFromSession(await memoryFor(chore), chore));
    if (chore.cwd !== undefined && statOf(chore.cwd)) await reflectDaily(options, chore.cwd, cli);
  }

  if (file) probeWriting(file);
  try {
    const { stopped_by } = await doChores(backlog, (chore) =>
      (chore.operation === "store" ? store : learn)(chore),
    );
    return stopped_by ?? failure;
  } finally {
    for (const memory of connections.values()) await memory.close();
  }
}
