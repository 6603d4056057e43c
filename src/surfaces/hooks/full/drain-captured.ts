import { setTimeout as sleep } from "node:timers/promises";
import type { Drained, SpooledCall } from "../../../adapters/spool.ts";
import { SECOND } from "../../../core/clock.ts";
import { canonicalJson } from "../../../core/digest.ts";
import type { Warning } from "../../../core/errors.ts";
import { count } from "../../../core/wording.ts";
import { operationNamed } from "../../../operations/catalogue.ts";
import type { Operations } from "../../../sdk/bind-operations.ts";
import { resend } from "../../../sdk/remote/outbox.ts";
import { callOperation } from "../../call-operation.ts";
import { destinationOf, type StoreOptions, spoolOf } from "../destination.ts";
import { transcriptAligner } from "./align-with-transcript.ts";
import { keySeparator } from "./separate-keys.ts";

const DEFAULT_BUDGET = 5 * SECOND;
const PAUSE_MS = 50;

export interface Drain extends Drained {
  /** The sessions that gained something, each with its project. */
  sessions: Map<string, string | undefined>;
  /** What was left or refused, for whoever is about to read. */
  warnings: Warning[];
}

/**
 * Stores what hooks have captured for the store that `options` name, which `memory` must be open on with at least
 * the agent role. With nothing waiting, it costs one look at a folder.
 */
export async function drainCaptured(
  memory: Operations,
  options: StoreOptions,
  budget_ms = DEFAULT_BUDGET,
): Promise<Drain> {
  const destination = destinationOf(options);
  const spool = spoolOf(destination);
  const deadline = performance.now() + budget_ms;
  const sessions: Drain["sessions"] = new Map();
  const align = transcriptAligner();
  const tellApart = keySeparator();

  async function send(call: SpooledCall): Promise<void> {
    // A client's queued write shares the spool. Through `memory` it would take that role, or be queued again.
    if (destination.kind === "server" && "role" in call)
      return resend({ ...destination, timeout_ms: budget_ms }, call as SpooledCall);
    const { project } = await callOperation(
      memory,
      operationNamed(call.operation),
      tellApart(await align(call)),
    );
    if (isCapture(call))
      sessions.set(`${call.input.session_id}`, typeof project === "string" ? project : undefined);
  }

  let drained = await spool.drain(send, deadline, mergeCaptures);
  // Another process is draining, or a hook has added more.
  while (drained.left > 0 && drained.stopped_by === undefined && performance.now() < deadline) {
    await sleep(PAUSE_MS);
    const more = await spool.drain(send, deadline, mergeCaptures);
    drained = { ...more, sent: drained.sent + more.sent, refused: [...drained.refused, ...more.refused] };
  }
  return { ...drained, sessions, warnings: warningsAbout(drained) };
}

function isCapture({ operation }: SpooledCall): boolean {
  return operation === "session_record";
}

/** A turn's calls go in as one transaction, where one each would wait for the disk every time. */
function mergeCaptures(earlier: SpooledCall, later: SpooledCall): SpooledCall | undefined {
  const sameness = ({
    input: { events, deliveries, environment, ...rest },
    transcript,
  }: SpooledCall): string => canonicalJson([rest, transcript]);
  if (!isCapture(earlier) || !isCapture(later) || sameness(earlier) !== sameness(later)) return undefined;
  const both = (field: string): unknown[] => [earlier.input[field] ?? [], later.input[field] ?? []].flat();
  const environment = { ...Object(earlier.input.environment), ...Object(later.input.environment) };
  return {
    ...earlier,
    input: { ...earlier.input, environment, events: both("events"), deliveries: both("deliveries") },
  };
}

function warningsAbout({
  left,
  refused,
  stopped_by = "Time ran out: `hardwon flush` goes on.",
}: Drained): Warning[] {
  const waiting = {
    code: "capture_pending",
    message: `${count(left, "write")} from hooks could not be stored yet. ${stopped_by}`,
  };
  const failed = {
    code: "capture_refused",
    message: `${count(refused.length, "write")} from hooks failed, and \`hardwon flush --retry\` tries again: ${refused[0]}`,
  };
  return [...(left > 0 ? [waiting] : []), ...(refused.length > 0 ? [failed] : [])];
}
