import { setTimeout as sleep } from "node:timers/promises";
import { statOf } from "../../../adapters/files/paths.ts";
import type { Drained, SpooledCall } from "../../../adapters/spool.ts";
import { readTranscripts } from "../../../adapters/transcripts/read-transcripts.ts";
import { MINUTE, SECOND } from "../../../core/clock.ts";
import { canonicalJson, digest } from "../../../core/digest.ts";
import type { Warning } from "../../../core/errors.ts";
import type { RunEvent } from "../../../core/records/run.ts";
import { count } from "../../../core/wording.ts";
import { HOSTS } from "../../../hosts/index.ts";
import { HOST_NAMES } from "../../../hosts/names.ts";
import { screenEvent } from "../../../memory/index.ts";
import { operationNamed } from "../../../operations/catalogue.ts";
import { callOperation, type Operations } from "../../../sdk/bind-operations.ts";
import { destinationOf, type StoreOptions } from "../../../sdk/destination.ts";
import { OWN_KEY } from "../lean/capture.ts";

const DEFAULT_BUDGET = 5 * SECOND;
const PAUSE_MS = 50;

export interface Drain extends Drained {
  /** What was left or refused, for whoever is about to read. */
  warnings: Warning[];
}

/**
 * Stores what hooks have captured for the store that `options` name, which `memory` must be open on with at least
 * the agent role. Each session that gains something is left as a chore to learn from. With nothing waiting, it costs one look at a folder.
 */
export async function drainCaptured(
  memory: Operations,
  options: StoreOptions,
  budget_ms = DEFAULT_BUDGET,
): Promise<Drain> {
  const destination = destinationOf(options);
  const spool = destination.spool();
  const deadline = performance.now() + budget_ms;
  const sessions = new Set<unknown>();
  const align = transcriptAligner();
  const tellApart = keySeparator();

  async function store(call: SpooledCall): Promise<void> {
    const { project } = await callOperation(
      memory,
      operationNamed(call.operation),
      tellApart(await align(call)),
    );
    const { session_id } = call.input;
    if (!isCapture(call) || sessions.has(session_id)) return;
    spool.chores().add({ operation: "learn", input: { session_id, project }, cwd: call.cwd });
    sessions.add(session_id);
  }

  const send = (call: SpooledCall): Promise<void> => destination.deliver(call, store, budget_ms);
  let drained = await spool.drain(send, deadline, mergeCaptures);
  // Another process is draining, or a hook has added more.
  while (drained.left > 0 && drained.stopped_by === undefined && performance.now() < deadline) {
    await sleep(PAUSE_MS);
    const more = await spool.drain(send, deadline, mergeCaptures);
    drained = { ...more, sent: drained.sent + more.sent, refused: [...drained.refused, ...more.refused] };
  }
  return { ...drained, warnings: warningsAbout(drained) };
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

type Input = SpooledCall["input"];

/**
 * The store keeps one event for each key, so that a hook that is installed twice captures once. But some models and
 * harnesses give every call the same id. A different call under a key that is taken gets a key of its own.
 */
function keySeparator(): (input: Input) => Input {
  const contents = new Map<string, string>();

  function separate(event: RunEvent, session_id: unknown): RunEvent {
    if (event.type !== "step") return event;
    const name = `${session_id} ${event.key}`;
    const content = digest([event.tool, event.input, event.ok, event.output]);
    if (!contents.has(name)) contents.set(name, content);
    return contents.get(name) === content ? event : { ...event, key: `${event.key}-${content.slice(0, 12)}` };
  }

  return (input) => {
    const events = input.events as RunEvent[] | undefined;
    return events ? { ...input, events: events.map((event) => separate(event, input.session_id)) } : input;
  };
}

/** A longer transcript would take up the whole of a turn's budget. */
const LARGEST_TRANSCRIPT = 32 * 2 ** 20;
/** A host dates a message about when its hook runs, and a call when it starts or when it ends. */
const NEAR = { message: MINUTE, step: 15 * MINUTE };

/**
 * Completes captured events from the host's transcript, which knows two things that a hook may not: how and where a
 * command ended, and the key under which importing it would store the same event. An event that it lacks stays as it is.
 */
function transcriptAligner(): (call: SpooledCall) => Promise<SpooledCall["input"]> {
  const transcripts = new Map<string, RunEvent[]>();
  const taken = new Set<RunEvent>();

  function align(event: RunEvent, written: readonly RunEvent[]): RunEvent {
    if (!event.key.startsWith(OWN_KEY))
      return withExitCode(
        event,
        written.find(({ key }) => key === event.key),
      );
    const distance = ({ at }: RunEvent): number => Math.abs(Date.parse(`${at}`) - Date.parse(`${event.at}`));
    const [twin] = written
      .filter(
        (other) =>
          !taken.has(other) && distance(other) < NEAR[event.type] && contentOf(other) === contentOf(event),
      )
      .sort((a, b) => distance(a) - distance(b));
    if (!twin) return event;
    taken.add(twin);
    return { ...event, key: twin.key, ...(twin.fingerprint && { fingerprint: twin.fingerprint }) };
  }

  return async ({ input, transcript }) => {
    const events = input.events as RunEvent[] | undefined;
    if (transcript === undefined || !events?.length) return input;
    const written = transcripts.get(transcript) ?? (await eventsIn(transcript, input));
    transcripts.set(transcript, written);
    return { ...input, events: events.map((event) => align(event, written)) };
  };
}

async function eventsIn(path: string, { source, session_id }: Input): Promise<RunEvent[]> {
  const stat = statOf(path);
  if (!stat?.isFile() || stat.size > LARGEST_TRANSCRIPT) return [];
  const events: RunEvent[] = [];
  const host = HOST_NAMES.find((name) => name === source);
  const subagents = host && HOSTS[host].history?.subagentFolder?.(path, `${session_id}`);
  for await (const reading of readTranscripts(subagents && statOf(subagents) ? [path, subagents] : [path]))
    if ("run" in reading) events.push(...reading.run.events);
  return events;
}

function withExitCode(event: RunEvent, twin: RunEvent | undefined): RunEvent {
  if (
    event.type !== "step" ||
    event.exit_code !== undefined ||
    twin?.type !== "step" ||
    twin.exit_code === undefined
  )
    return event;
  return { ...event, input: twin.input, ok: twin.ok, exit_code: twin.exit_code };
}

function contentOf(given: RunEvent): string {
  const event = screenEvent(given);
  return canonicalJson(
    event.type === "message" ? [event.role, event.text] : [event.tool, event.input, event.ok],
  );
}
