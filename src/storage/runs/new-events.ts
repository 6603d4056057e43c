import type { Context } from "../../core/context.ts";
import type { EventMark } from "../../core/ports/run-records.ts";
import type { Run, RunEvent } from "../../core/records/run.ts";

export interface FreshEvent {
  event: RunEvent;
  /** The stored call that had no result until this event. */
  completes?: EventMark;
}

/** The events of `run` that neither the runs `siblingIds` nor, by fingerprint, any other session holds yet. */
export async function newEvents(context: Context, run: Run, siblingIds: string[]): Promise<FreshEvent[]> {
  const { runs, memories } = context.store;
  const events = oncePerKey(run.events);
  const keys = events.map((event) => event.key);
  const fingerprints = events.flatMap((event) => event.fingerprint ?? []);
  const byKey = new Map((await runs.marks(siblingIds, keys)).map((mark) => [mark.key, mark]));
  const replayed = new Map(
    (await runs.marksByFingerprint(fingerprints)).map((mark) => [mark.fingerprint, mark]),
  );

  const fresh: FreshEvent[] = [];
  for (const event of events) {
    const mark = byKey.get(event.key) ?? replayed.get(event.fingerprint ?? "");
    if (!mark) fresh.push({ event });
    else if (mark.pending && !isPending(event)) {
      const [call] = await memories.get([mark.memory_id]);
      if (call?.state === "visible") fresh.push({ event, completes: mark });
    }
  }
  return fresh;
}

export function isPending(event: RunEvent): boolean {
  return event.type === "step" && event.pending === true;
}

function oncePerKey(events: readonly RunEvent[]): RunEvent[] {
  const byKey = new Map<string, RunEvent>();
  for (const event of events) {
    const earlier = byKey.get(event.key);
    if (!earlier || isPending(earlier)) byKey.set(event.key, event);
  }
  return [...byKey.values()];
}
