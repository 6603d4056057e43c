import { readCached, writeCached } from "../../../adapters/environment/disk-cache.ts";
import { statOf } from "../../../adapters/files/paths.ts";
import type { Probe } from "../../../advice/index.ts";
import { SECOND } from "../../../core/clock.ts";
import type { ProjectIdentity } from "../../../core/records/project.ts";
import { buildStamp, cueTest, type Indexed, indexOf } from "./lesson-index.ts";

/** A file's times tick coarsely, and readers see a commit only some time after it is in the write-ahead log. */
const SETTLING = { store: SECOND / 20, log: 5 * SECOND };

interface Kept {
  stamp: string;
  sets: number[][];
}

/**
 * Most calls concern no lesson, and loading SQLite to learn that is a quarter of a hook's time. So the cues of a
 * place's lessons are kept for as long as the store's files stay as they are. Make this before opening the store.
 */
export class CallFilter {
  private readonly probe: Probe;
  private readonly key: string;
  private readonly stamp: string | undefined;
  private readonly sets: number[][] | undefined;

  constructor({ db, tenant }: { db: string; tenant: string }, identity: ProjectIdentity, probe: Probe) {
    this.probe = probe;
    this.key = JSON.stringify([`${probe.name}-filter`, db, tenant, identity]);
    this.stamp = settledStamp(db);
    const kept = readCached<Kept>(this.key);
    this.sets = kept?.stamp === this.stamp ? kept?.sets : undefined;
  }

  /** Whether it is certain that no lesson speaks against the call. */
  rulesOut(): boolean {
    return this.sets !== undefined && !this.sets.some(cueTest(this.probe));
  }

  /** Takes the cues from the open store, unless those that are kept still hold. */
  refresh(lessons: () => Indexed): void {
    if (this.sets !== undefined || this.stamp === undefined) return;
    const sets = Object.values(indexOf(this.probe, lessons())).flat();
    writeCached(this.key, { stamp: this.stamp, sets } satisfies Kept);
  }
}

/** Changes with every write, and with no read. Undefined just after a write, when it might miss the next. */
function settledStamp(db: string): string | undefined {
  const stamps = [stampOfContent(db, SETTLING.store), stampOfContent(`${db}-wal`, SETTLING.log)];
  return stamps.includes(undefined) ? undefined : [buildStamp(), ...stamps].join();
}

/** A reader makes an empty log, which is as good as none. */
function stampOfContent(path: string, settling: number): string | undefined {
  const stats = statOf(path);
  if (!stats?.size) return "";
  const isSettled = Date.now() - Number(stats.mtimeMs) > settling;
  return isSettled ? `${stats.ino}:${stats.size}:${stats.mtimeNs}` : undefined;
}
