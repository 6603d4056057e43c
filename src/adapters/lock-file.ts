import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { MINUTE } from "../core/clock.ts";
import { codeOf } from "../core/errors.ts";

const ABANDONED_AFTER = 5 * MINUTE;

/** A lock between processes that nobody waits for. It lapses when its holder dies, or stops renewing it. */
export class LockFile {
  private readonly path: string;

  constructor(path: string) {
    this.path = path;
  }

  /** False while another holds it. Throws what the disk does if it can't be written. */
  take(): boolean {
    if (this.isAbandoned()) this.release();
    try {
      writeFileSync(this.path, `${process.pid}`, { flag: "wx", mode: 0o600 });
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      // A full disk takes the file and not its content, which would leave a lock that names no holder.
      if (codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT") this.release();
      throw error;
    }
  }

  renew(): void {
    utimesSync(this.path, new Date(), new Date());
  }

  release(): void {
    rmSync(this.path, { force: true });
  }

  private isAbandoned(): boolean {
    try {
      if (Date.now() - statSync(this.path).mtimeMs > ABANDONED_AFTER) return true;
      // Signal 0 only asks whether the holder is alive.
      process.kill(Number(readFileSync(this.path, "utf8")) || process.pid, 0);
      return false;
    } catch (error) {
      return codeOf(error) === "ESRCH";
    }
  }
}
