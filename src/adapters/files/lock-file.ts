import { readFileSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { codeOf } from "../../core/errors.ts";

/** A lock between processes that nobody waits for. It lapses when its holder dies, or stops renewing it. */
export class LockFile {
  readonly path: string;
  private readonly lapse_ms: number;

  constructor(path: string, lapse_ms: number) {
    this.path = path;
    this.lapse_ms = lapse_ms;
  }

  /** False while another holds it. Throws what the disk does if it can't be written. */
  take(): boolean {
    if (this.isAbandoned()) rmSync(this.path, { force: true });
    try {
      writeFileSync(this.path, `${process.pid}`, { flag: "wx", mode: 0o600 });
      return true;
    } catch (error) {
      if (codeOf(error) === "EEXIST") return false;
      // A full disk takes the file and not its content, which would leave a lock that names no holder.
      if (codeOf(error) === "ENOSPC" || codeOf(error) === "EDQUOT") rmSync(this.path, { force: true });
      throw error;
    }
  }

  handTo(pid: number): void {
    writeFileSync(this.path, `${pid}`, { mode: 0o600 });
  }

  isHeld(): boolean {
    return this.holder() !== undefined && !this.isAbandoned();
  }

  renew(): void {
    if (this.holder() === process.pid) utimesSync(this.path, new Date(), new Date());
  }

  /** A lock that has lapsed and was taken by another stays theirs. */
  release(): void {
    if (this.holder() === process.pid) rmSync(this.path, { force: true });
  }

  /** 0 while it is being written. */
  private holder(): number | undefined {
    try {
      return Number(readFileSync(this.path, "utf8"));
    } catch (error) {
      if (codeOf(error) === "ENOENT") return undefined;
      throw error;
    }
  }

  private isAbandoned(): boolean {
    try {
      if (Date.now() - statSync(this.path).mtimeMs > this.lapse_ms) return true;
      // Signal 0 only asks whether the holder is alive.
      process.kill(this.holder() || process.pid, 0);
      return false;
    } catch (error) {
      return codeOf(error) === "ESRCH";
    }
  }
}
