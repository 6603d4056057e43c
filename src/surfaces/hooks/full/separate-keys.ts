import type { SpooledCall } from "../../../adapters/spool.ts";
import { digest } from "../../../core/digest.ts";
import type { RunEvent } from "../../../core/records/run.ts";

type Input = SpooledCall["input"];

/**
 * The store keeps one event for each key, so that a hook that is installed twice captures once. But some models and
 * harnesses give every call the same id. A different call under a key that is taken gets a key of its own.
 */
export function keySeparator(): (input: Input) => Input {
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
