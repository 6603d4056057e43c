import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { SECOND } from "../core/clock.ts";
import { digest } from "../core/digest.ts";
import { codeOf, HardwonError, messageOf } from "../core/errors.ts";
import { decoded, isFields } from "../core/fields.ts";
import { LockFile } from "./files/lock-file.ts";
import { userFolders } from "./files/user-folders.ts";

/** A call that is put off. Its input is already masked, and making it twice must be harmless. */
export interface SpooledCall {
  operation: string;
  input: Record<string, unknown>;
  /** The host's own record of what a hook captured, which may know more. It is never sent. */
  transcript?: string | undefined;
  /** The folder whose settings hold for it. It is never sent. */
  cwd?: string | undefined;
}

type Send = (call: SpooledCall) => Promise<unknown>;
type Merge = (earlier: SpooledCall, later: SpooledCall) => SpooledCall | undefined;

interface Batch {
  names: string[];
  call: SpooledCall | undefined;
}

export interface Drained {
  sent: number;
  /** Still waiting: time ran out, the destination is down, or another process is draining. */
  left: number;
  /** Why each call that can never succeed was set aside, in the `refused` folder. */
  refused: string[];
  /** Why the destination took no more. */
  stopped_by?: string;
}

const NEVER_SUCCEEDS = new Set(["invalid_input", "not_found", "conflict", "too_large"]);
const REFUSED = "refused";
const LARGEST_BATCH = 50;
/** A drain that has been stopped must not hold up the next for long, and a call that is sent twice does no harm. */
const DRAIN_LAPSE = 15 * SECOND;
const POLL_MS = 20;

/** Keeps the order of calls that one process adds within a millisecond. */
let lastMicrosecond = 0;

/** Writes that wait on disk for their store or server, a file each. It is light enough for a hook to load. */
export class Spool {
  readonly folder: string;
  private readonly destination: string;

  /** `destination` is whatever tells one store or server account from another. Only its digest is kept. */
  constructor(destination: string, subfolder = "") {
    this.destination = destination;
    this.folder = join(userFolders().data, "spool", digest(destination).slice(0, 16), subfolder);
  }

  /** A second queue beside this one, of the work that its writes leave to be done. */
  chores(): Spool {
    return new Spool(this.destination, "chores");
  }

  /** Throws `unavailable` if the disk doesn't take it. */
  add(call: SpooledCall): void {
    lastMicrosecond = Math.max(lastMicrosecond + 1, Date.now() * 1000);
    const path = join(this.folder, `${lastMicrosecond}-${process.pid}`);
    try {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(`${path}.part`, JSON.stringify(call), { mode: 0o600, flush: true });
      renameSync(`${path}.part`, `${path}.json`);
    } catch (error) {
      if (existsSync(`${path}.part`)) rmSync(`${path}.part`);
      throw this.unwritable(error);
    }
  }

  /** A name for each call that waits, in order. */
  names(): string[] {
    return callsIn(this.folder);
  }

  count(): number {
    return this.names().length;
  }

  /** How many calls were set aside, because they could never succeed as things were. */
  countRefused(): number {
    return callsIn(this.refusedFolder).length;
  }

  /** Queues the calls that were set aside once more. */
  retryRefused(): void {
    for (const name of callsIn(this.refusedFolder))
      renameSync(join(this.refusedFolder, name), join(this.folder, name));
  }

  /** Deletes the calls that `isDoomed` picks, whether they wait or were set aside. */
  discard(isDoomed: (call: SpooledCall) => boolean): void {
    for (const name of [
      ...callsIn(this.folder),
      ...callsIn(this.refusedFolder).map((each) => join(REFUSED, each)),
    ]) {
      const call = this.read(name);
      if (call && isDoomed(call)) rmSync(join(this.folder, name), { force: true });
    }
  }

  /**
   * Sends the calls in order until `deadline`, on the clock of `performance.now()`. One process drains at a time.
   * `merge` makes one call of two neighbours, where it can.
   */
  async drain(send: Send, deadline = Number.POSITIVE_INFINITY, merge?: Merge): Promise<Drained> {
    const outcome: Drained = { sent: 0, left: this.count(), refused: [] };
    const lock = this.drainLock();
    try {
      if (outcome.left === 0 || !lock.take()) return outcome;
    } catch (error) {
      return { ...outcome, stopped_by: this.unwritable(error).message };
    }
    try {
      return await this.sendAll((call) => send(call).finally(() => lock.renew()), deadline, merge);
    } finally {
      lock.release();
    }
  }

  /** Runs `work` once no drain has a call in hand. What is still queued by then stays queued until it is done. */
  async whileUndrained<T>(work: () => Promise<T>): Promise<T> {
    const lock = this.drainLock();
    try {
      // A call's file stays until it has arrived, so with no file there is none on its way.
      while (this.count() > 0 && !lock.take()) await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    } catch {
      // No drain can take a lock that the disk refuses either.
      return work();
    }
    try {
      return await work();
    } finally {
      lock.release();
    }
  }

  /** As `drain`, for a caller that keeps other processes away by a lock of its own. */
  async sendAll(send: Send, deadline: number, merge?: Merge): Promise<Drained> {
    const outcome: Drained = { sent: 0, left: 0, refused: [] };
    const names = this.names();
    while (names.length > 0 && outcome.stopped_by === undefined && performance.now() < deadline)
      await this.sendBatch(this.nextBatch(names, merge), send, outcome);
    return { ...outcome, left: this.count() };
  }

  /** Takes the next call off `names`, with those after it that merge into it. */
  private nextBatch(names: string[], merge: Merge | undefined): Batch {
    const batch: Batch = { names: names.splice(0, 1), call: undefined };
    batch.call = this.read(`${batch.names[0]}`);
    while (merge && batch.call && names.length > 0 && batch.names.length < LARGEST_BATCH) {
      const next = this.read(`${names[0]}`);
      const merged = next && merge(batch.call, next);
      if (!merged) break;
      batch.call = merged;
      batch.names.push(...names.splice(0, 1));
    }
    return batch;
  }

  private async sendBatch({ names, call }: Batch, send: Send, outcome: Drained): Promise<void> {
    try {
      if (!call) throw new Error("A queued call is damaged.");
      await send(call);
      for (const name of names) rmSync(join(this.folder, name), { force: true });
      outcome.sent += names.length;
    } catch (error) {
      if (error instanceof HardwonError && !NEVER_SUCCEEDS.has(error.code))
        outcome.stopped_by = error.message;
      else if (names.length === 1) this.setAside(`${names[0]}`, error, outcome);
      else {
        // One bad call must not take its neighbours with it.
        while (names.length > 0 && outcome.stopped_by === undefined)
          await this.sendBatch(this.nextBatch(names, undefined), send, outcome);
      }
    }
  }

  private setAside(name: string, error: unknown, outcome: Drained): void {
    // An erasure has discarded it, or another process has taken over and sent it.
    if (!existsSync(join(this.folder, name))) return;
    mkdirSync(this.refusedFolder, { recursive: true, mode: 0o700 });
    renameSync(join(this.folder, name), join(this.refusedFolder, name));
    outcome.refused.push(messageOf(error));
  }

  /** Undefined for a file that holds no call, or is gone. */
  private read(name: string): SpooledCall | undefined {
    try {
      const call = decoded(readFileSync(join(this.folder, name), "utf8"));
      return isFields(call) && isFields(call.input) ? (call as unknown as SpooledCall) : undefined;
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  private drainLock(): LockFile {
    return new LockFile(join(this.folder, "draining"), DRAIN_LAPSE);
  }

  private get refusedFolder(): string {
    return join(this.folder, REFUSED);
  }

  private unwritable(cause: unknown): HardwonError {
    const message = `The queue of writes at ${this.folder} can't be written to (${codeOf(cause)}).`;
    return new HardwonError("unavailable", message, "Check its permissions and the free space.", { cause });
  }
}

function callsIn(folder: string): string[] {
  return existsSync(folder)
    ? readdirSync(folder)
        .filter((name) => name.endsWith(".json"))
        .sort()
    : [];
}
