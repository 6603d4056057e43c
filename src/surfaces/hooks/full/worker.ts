import { fileURLToPath } from "node:url";
import { messageOf } from "../../../core/errors.ts";
import { destinationOf } from "../../../sdk/destination.ts";
import { Backlog } from "../backlog.ts";
import { whileRenewing } from "./renew-lock.ts";

// A store's one worker. A hook starts it with the lock already taken, and it exits when no chore is left.

const destination = destinationOf({});
const backlog = new Backlog(destination);

/** Returns why it had to stop early, if it had to. */
async function work(): Promise<string | undefined> {
  // Loading takes long on a busy machine, so the lock is being renewed by then.
  const { workOnStore } = await import("./work-on-store.ts");
  return workOnStore(destination, backlog, fileURLToPath(new URL("cli.js", import.meta.url)));
}

backlog.lock.handTo(process.pid);
do {
  await whileRenewing(backlog.lock, async () => backlog.setFailure(await work().catch(messageOf)));
  // A hook that found the lock taken a moment ago has started nobody.
} while (backlog.chores.count() > 0 && !backlog.hasFailure() && backlog.lock.take());
