import { statOf } from "../../../adapters/environment/file-stamp.ts";
import type { SpooledCall } from "../../../adapters/spool.ts";
import { readTranscripts } from "../../../adapters/transcripts/read-transcripts.ts";
import { MINUTE } from "../../../core/clock.ts";
import { canonicalJson } from "../../../core/digest.ts";
import type { RunEvent } from "../../../core/records/run.ts";
import { screenEvent } from "../../../storage/runs/screen-run.ts";
import { OWN_KEY } from "../lean/capture.ts";

/** A longer transcript would take up the whole of a turn's budget. */
const LARGEST_TRANSCRIPT = 32 * 2 ** 20;
/** A host dates a message about when its hook runs, and a call when it starts or when it ends. */
const NEAR = { message: MINUTE, step: 15 * MINUTE };

/**
 * Completes captured events from the host's transcript, which knows two things that a hook may not: an exit code,
 * and the key under which importing it would store the same event. An event that it lacks stays as it is.
 */
export function transcriptAligner(): (call: SpooledCall) => Promise<SpooledCall["input"]> {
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
    const written = transcripts.get(transcript) ?? (await eventsIn(transcript));
    transcripts.set(transcript, written);
    return { ...input, events: events.map((event) => align(event, written)) };
  };
}

async function eventsIn(path: string): Promise<RunEvent[]> {
  const stat = statOf(path);
  if (!stat?.isFile() || stat.size > LARGEST_TRANSCRIPT) return [];
  const events: RunEvent[] = [];
  for await (const reading of readTranscripts([path]))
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
  return { ...event, ok: twin.ok, exit_code: twin.exit_code };
}

function contentOf(given: RunEvent): string {
  const event = screenEvent(given);
  return canonicalJson(
    event.type === "message" ? [event.role, event.text] : [event.tool, event.input, event.ok],
  );
}
