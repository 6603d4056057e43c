import { newId } from "../../../core/ids.ts";
import type { Guidance } from "../../../core/records/delivery.ts";
import type { Environment } from "../../../core/records/environment.ts";
import type { RunEvent, Step } from "../../../core/records/run.ts";
import { fitToKeep, maskDeep, maskSecrets } from "../../../screening/index.ts";
import type { Session } from "./session.ts";

/** Just under what the store keeps, so that it doesn't cut again. */
export const LONGEST_OUTPUT = 15_900;
const LONGEST_MESSAGE = 63_900;
/** The start of a key that the hook made up, where the host gave no id. */
export const OWN_KEY = "hook";

export interface Captured {
  events: RunEvent[];
  guidance: Guidance[];
  environment: Environment;
}

export function messageEvent(
  { at, message_key }: Session,
  role: "user" | "assistant",
  text: string,
): RunEvent[] {
  const kept = fitToKeep(text, LONGEST_MESSAGE);
  return kept === "" ? [] : [{ type: "message", key: message_key ?? newId(OWN_KEY), at, role, text: kept }];
}

/** Under the host's id for the call, so that importing the session's transcript later adds it no second time. */
export function stepEvent({ at }: Session, id: string | undefined, step: Step): RunEvent {
  return { ...fitStep(step), type: "step", key: id ?? newId(OWN_KEY), at };
}

/** The step with its input and its output masked, and each text in them cut to what is kept. */
export function fitStep<Given extends Step>(step: Given): Given {
  const fit = (_key: string, value: unknown): unknown =>
    typeof value === "string" && value.length > LONGEST_OUTPUT ? fitToKeep(value, LONGEST_OUTPUT) : value;
  const input = maskDeep(JSON.parse(JSON.stringify(step.input, fit)));
  return { ...step, input, output: fitToKeep(step.output, LONGEST_OUTPUT) };
}

/** Queues what happened and what was said about it. A hook never writes to the store itself. */
export function keep(session: Session, { events, guidance, environment }: Captured): void {
  if (events.length + guidance.length === 0) return;
  const { destination, identity, session_id, host: source, thread, transcript, cwd, at } = session;
  const place = destination.placeOf(identity);
  const deliveries = guidance.map(({ text, ...rest }) => ({
    ...rest,
    query: maskSecrets(rest.query),
    receipt: newId("rcp"),
    at,
  }));
  const input = { ...maskDeep(place), session_id, source, thread, environment, events, deliveries };
  destination.spool().add({ operation: "session_record", input, transcript, cwd });
}
