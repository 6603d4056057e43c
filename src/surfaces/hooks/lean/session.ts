import type { Destination } from "../../../sdk/destination.ts";
import type { Whereabouts } from "./lean-knowledge.ts";
import type { SessionLog } from "./session-log.ts";

/** The session that a hook was called in. */
export interface Session extends Whereabouts {
  host: string;
  thread: string | undefined;
  transcript: string | undefined;
  destination: Destination;
  log: SessionLog;
  /** When the hook was called. All that it records carries this time. */
  at: string;
}
