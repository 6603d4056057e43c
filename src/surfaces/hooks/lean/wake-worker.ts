import { fileURLToPath } from "node:url";
import { Backlog } from "../backlog.ts";
import { patience } from "../job.ts";
import type { Session } from "./session.ts";

const LONGEST_CATCH_UP = patience(20);
const POLL_MS = 25;

/** At the end of a turn: has what was captured stored and learned from, and doesn't wait for that. */
export async function handOver(session: Session): Promise<void> {
  const backlog = new Backlog(session.destination);
  backlog.chores.add({ operation: "store", input: {}, cwd: session.cwd });
  await startWorker(session, backlog);
}

/** At any other event: replaces a worker that died. One that gave up is tried again when a turn ends. */
export async function reviveWorker(session: Session): Promise<void> {
  const backlog = new Backlog(session.destination);
  if (backlog.chores.count() > 0 && !backlog.hasFailure()) await startWorker(session, backlog);
}

/** At a session's start: waits until earlier sessions have been learned from. False if time ran out first. */
export async function catchUp(session: Session): Promise<boolean> {
  const backlog = new Backlog(session.destination);
  if (backlog.isEmpty()) return true;
  await handOver(session);
  const deadline = performance.now() + LONGEST_CATCH_UP;
  // Storing leaves chores of learning, hence two rounds. Turns that end later are not waited for.
  for (let round = 0; round < 2; round++) {
    const awaited = new Set(backlog.chores.names());
    while (backlog.chores.names().some((name) => awaited.has(name))) {
      if (backlog.hasFailure()) return true;
      if (performance.now() > deadline) return false;
      await new Promise((resolve) => setTimeout(resolve, POLL_MS));
      await reviveWorker(session);
    }
  }
  return true;
}

/** Unless one is at work. It gets a session of its own and none of the hook's pipes, so no host waits for it. */
async function startWorker({ destination }: Session, backlog: Backlog): Promise<void> {
  if (!backlog.lock.take()) return;
  backlog.setFailure(undefined);
  const { spawn } = await import("node:child_process");
  const program = fileURLToPath(new URL("../hook-worker.js", import.meta.url));
  const worker = spawn(process.execPath, [program], {
    // On Windows, a folder that a process is in can't be deleted.
    cwd: fileURLToPath(new URL("/", import.meta.url)),
    env: { ...process.env, ...destination.env },
    ...{ detached: true, stdio: "ignore", windowsHide: true },
  });
  if (worker.pid === undefined) return new Promise((_resolve, reject) => worker.once("error", reject));
  backlog.lock.handTo(worker.pid);
  worker.unref();
}
