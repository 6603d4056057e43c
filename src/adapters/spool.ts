import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { MINUTE } from "../core/clock.ts";
import { digest } from "../core/digest.ts";
import { codeOf, HardwonError, messageOf } from "../core/errors.ts";
import { userFolders } from "./user-folders.ts";

/** A call that is put off. Its input is already masked, and making it twice must be harmless. */
export interface SpooledCall {
  operation: string;
  input: Record<string, unknown>;
}

export interface Drained {
  sent: number;
  /** Still waiting: time ran out, the destination is down, or another process is draining. */
  left: number;
  /** Why each call that can never succeed was set aside, in the `refused` folder. */
  refused: string[];
}

const NEVER_SUCCEEDS = new Set(["invalid_input", "not_found", "conflict", "too_large"]);
const ABANDONED_AFTER = 5 * MINUTE;

/** Writes that wait on disk for their store or server, a file each. It is light enough for a hook to load. */
export class Spool {
  readonly folder: string;

  /** `destination` is whatever tells one store or server account from another. Only its digest is kept. */
  constructor(destination: string) {
    this.folder = join(userFolders().data, "spool", digest(destination).slice(0, 16));
  }

  add(call: SpooledCall): void {
    const microseconds = Math.round((performance.timeOrigin + performance.now()) * 1000);
    const path = join(this.folder, `${microseconds}-${process.pid}`);
    mkdirSync(this.folder, { recursive: true, mode: 0o700 });
    writeFileSync(`${path}.part`, JSON.stringify(call), { mode: 0o600, flush: true });
    renameSync(`${path}.part`, `${path}.json`);
  }

  count(): number {
    return this.waiting().length;
  }

  /** Sends the calls in order until `deadline`, on the clock of `performance.now()`. One process drains at a time. */
  async drain(
    send: (call: SpooledCall) => Promise<unknown>,
    deadline = Number.POSITIVE_INFINITY,
  ): Promise<Drained> {
    const outcome: Drained = { sent: 0, left: this.count(), refused: [] };
    if (outcome.left === 0 || !this.takeLock()) return outcome;
    try {
      for (const name of this.waiting()) {
        if (performance.now() > deadline || !(await this.sendOne(name, send, outcome))) break;
        utimesSync(this.lock, new Date(), new Date());
      }
    } finally {
      rmSync(this.lock, { force: true });
    }
    return { ...outcome, left: this.count() };
  }

  /** False when the call has to wait, and with it all that came after. */
  private async sendOne(
    name: string,
    send: (call: SpooledCall) => Promise<unknown>,
    outcome: Drained,
  ): Promise<boolean> {
    const path = join(this.folder, name);
    try {
      await send(JSON.parse(readFileSync(path, "utf8")));
      rmSync(path, { force: true });
      outcome.sent++;
    } catch (error) {
      if (error instanceof HardwonError && !NEVER_SUCCEEDS.has(error.code)) return false;
      mkdirSync(join(this.folder, "refused"), { recursive: true });
      renameSync(path, join(this.folder, "refused", name));
      outcome.refused.push(messageOf(error));
    }
    return true;
  }

  private waiting(): string[] {
    return existsSync(this.folder)
      ? readdirSync(this.folder)
          .filter((name) => name.endsWith(".json"))
          .sort()
      : [];
  }

  private get lock(): string {
    return join(this.folder, "draining");
  }

  private takeLock(): boolean {
    try {
      if (this.isAbandoned()) rmSync(this.lock, { force: true });
      writeFileSync(this.lock, `${process.pid}`, { flag: "wx" });
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      throw error;
    }
  }

  private isAbandoned(): boolean {
    try {
      if (Date.now() - statSync(this.lock).mtimeMs > ABANDONED_AFTER) return true;
      // Signal 0 only asks whether the holder is alive.
      process.kill(Number(readFileSync(this.lock, "utf8")) || process.pid, 0);
      return false;
    } catch (error) {
      return codeOf(error) === "ESRCH";
    }
  }
}
