import { createHmac } from "node:crypto";
import { MINUTE, SECOND } from "../../core/clock.ts";
import { HardwonError } from "../../core/errors.ts";
import type { AuditEvent } from "../../core/records/audit-event.ts";
import type { Runtime } from "../../operations/invoke.ts";
import { operationsOf } from "./authenticate.ts";
import type { Chore } from "./chores.ts";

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
  const response = await fetch(url, {
    method: "POST",
    headers: { "content-type": "application/json", ...signature },
    body,
    redirect: "manual",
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
