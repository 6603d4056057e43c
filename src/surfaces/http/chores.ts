import { createHmac } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { fetchOutside } from "../../adapters/fetch-outside.ts";
import { HOUR, MINUTE, SECOND } from "../../core/clock.ts";
import { HardwonError, messageOf } from "../../core/errors.ts";
import type { AuditEvent } from "../../core/records/audit-event.ts";
import type { Runtime } from "../../operations/invoke.ts";
import type { Backend } from "../../sdk/open-backend.ts";
import { reflectWith } from "../../sdk/reflect-with.ts";
import { operationsOf } from "./authenticate.ts";
import type { Log } from "./log.ts";

/** Background work that one instance at a time does for each tenant. It must be safe to repeat. */
export interface Chore {
  name: string;
  everyMs: number;
  /** For one that may take longer than the usual lease. */
  leaseMs?: number;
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
    const tenant = await tenancy.claimChore(chore.name, this.after(0), this.after(chore.leaseMs ?? LEASE));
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

interface Webhook {
  url: string | undefined;
  /** Signs each announcement, so that the receiver can tell it is this server's. */
  secret: string | undefined;
}

const ANNOUNCED = "announced_up_to";
const EVENTS_AT_ONCE = 200;
const TIME_LIMIT = 10 * SECOND;

/** What a team's server does in the background. */
export function teamChores({ url, secret }: Webhook): Chore[] {
  const upkeep: Chore = { name: "upkeep", everyMs: MINUTE, run: keepUp };
  if (url === undefined) return [upkeep];
  if (!/^https?:\/\//.test(url) || !URL.canParse(url)) {
    throw new HardwonError(
      "invalid_input",
      "--webhook is not a URL.",
      "It must start with http:// or https://.",
    );
  }
  return [
    upkeep,
    { name: "announce", everyMs: SECOND, run: (runtime, tenant) => announce(runtime, tenant, url, secret) },
  ];
}

const MOST_DIGESTS = 5;

/** Has the server's model draft lessons for each tenant. A long history is spread over several rounds. */
export function reflectionChore(hours: number): Chore {
  return {
    name: "reflection",
    everyMs: hours * HOUR,
    leaseMs: HOUR,
    async run(ledger) {
      const { model } = ledger;
      if (!model) return;
      const { failure } = await reflectWith(operationsOf(ledger), { model, ledger, most: MOST_DIGESTS });
      if (failure !== undefined) throw failure;
    },
  };
}

async function keepUp(runtime: Runtime): Promise<void> {
  const memory = operationsOf(runtime);
  if (runtime.model) await memory.extractionRetry();
  await memory.memoryConsolidate();
}

/** Follows the audit log, so each candidate is announced at least once whichever instance took it. */
async function announce(
  runtime: Runtime,
  tenant: string,
  url: string,
  secret: string | undefined,
): Promise<void> {
  const { state, audit } = runtime.store;
  const events = await audit.after((await state.get<number>(ANNOUNCED)) ?? 0, EVENTS_AT_ONCE);
  for (const event of events.filter(isProposal)) {
    const { id, version, kind, title, project, status } = await operationsOf(runtime).lessonGet({
      id: event.subject_id,
      version: Number(event.payload?.version),
    });
    if (status !== "candidate") continue;
    await deliver(
      url,
      secret,
      JSON.stringify({ event: "candidate", tenant, lesson: { id, version, kind, title, project } }),
    );
    await state.set(ANNOUNCED, event.sequence);
  }
  const last = events.at(-1);
  if (last) await state.set(ANNOUNCED, last.sequence);
}

function isProposal({ action, payload }: AuditEvent): boolean {
  return action === "lesson_proposed" && payload !== null;
}

async function deliver(url: string, secret: string | undefined, body: string): Promise<void> {
  const signature = secret && {
    "x-hardwon-signature": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
  };
  const response = await fetchOutside(new URL(url), {
    method: "POST",
    headers: { "content-type": "application/json", ...signature },
    body,
    signal: AbortSignal.timeout(TIME_LIMIT),
  });
  await response.body?.cancel();
  if (!response.ok)
    throw new HardwonError(
      "unavailable",
      `The webhook answered with status ${response.status}.`,
      "It will be tried again.",
    );
}
