import { setTimeout as sleep } from "node:timers/promises";
import { MINUTE, SECOND } from "../../core/clock.ts";
import { messageOf } from "../../core/errors.ts";
import type { Runtime } from "../../operations/invoke.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import type { Log } from "./log.ts";

/** Background work that one instance at a time does for each tenant. It must be safe to repeat. */
export interface Chore {
  name: string;
  everyMs: number;
  run(runtime: Runtime, tenant: string): Promise<unknown>;
}

/** How long a chore whose instance died waits for another. */
const LEASE = 5 * MINUTE;
const AFTER_FAILURE = 15 * SECOND;
const POLL = SECOND / 2;

export class ChoreRunner {
  private readonly backend: Backend;
  private readonly chores: readonly Chore[];
  private readonly log: Log;
  private readonly enrolled = new Set<string>();
  private readonly stopping = new AbortController();
  private readonly running: Promise<unknown>;

  constructor(backend: Backend, chores: readonly Chore[], log: Log) {
    this.backend = backend;
    this.chores = chores;
    this.log = log;
    this.running = Promise.all(chores.map((chore) => this.keepDoing(chore)));
  }

  /** Makes sure that the tenant's chores are on the shared list. */
  async enrol(tenant: string): Promise<void> {
    if (this.enrolled.has(tenant)) return;
    for (const { name } of this.chores)
      await this.backend.database.tenancy.addChore(tenant, name, this.after(0));
    this.enrolled.add(tenant);
  }

  async stop(): Promise<void> {
    this.stopping.abort();
    await this.running;
  }

  private async keepDoing(chore: Chore): Promise<void> {
    while (!this.stopping.signal.aborted) {
      const worked = await this.doOne(chore).catch((error: unknown) => {
        this.log("error", "chore_failed", { chore: chore.name, cause: messageOf(error) });
        return false;
      });
      if (!worked) await sleep(POLL);
    }
  }

  private async doOne(chore: Chore): Promise<boolean> {
    const { tenancy } = this.backend.database;
    const tenant = await tenancy.claimChore(chore.name, this.after(0), this.after(LEASE));
    if (tenant === undefined) return false;
    let pause = Math.max(chore.everyMs, AFTER_FAILURE);
    try {
      await chore.run(await this.backend.runtimeFor(tenant, { name: "server", role: "agent" }), tenant);
      pause = chore.everyMs;
    } finally {
      await tenancy.scheduleChore(tenant, chore.name, this.after(pause));
    }
    return true;
  }

  private after(ms: number): string {
    return new Date(this.backend.now().getTime() + ms).toISOString();
  }
}
