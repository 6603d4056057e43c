import { probeWriting } from "../../../adapters/db/lean/open-lean.ts";
import { count } from "../../../core/wording.ts";
import { spoolOf } from "../destination.ts";
import type { Settled } from "../job.ts";
import { patience } from "../patience.ts";
import { runJob } from "./run-job.ts";
import type { Session } from "./session.ts";
import { removeOldLogs, SessionLog } from "./session-log.ts";

/** How long a job may go on starting new work, and how much longer it gets to finish what it began. */
const AT_START = patience(2);
const AT_TURN_END = patience(5);
const GRACE = patience(3);

/** Where captures that could not even be queued are counted, until a session has told the user. */
export const LOSSES = "losses";

/** Stores what was captured, then summarises the session and learns from it. */
export function settleTurn(session: Session): Promise<Settled> {
  return settle(session, { session_id: session.session_id, budget_ms: AT_TURN_END });
}

/** Finishes what earlier sessions left, so that the briefing knows of it. */
export async function catchUp(session: Session): Promise<Settled> {
  removeOldLogs();
  const isBehind = spoolOf(session.destination).count() > 0;
  return isBehind ? settle(session, { budget_ms: AT_START }) : { news: [], faults: [] };
}

/** What went wrong in earlier sessions and has not healed by itself. */
export function pastFaults({ destination }: Session): string[] {
  const losses = new SessionLog(LOSSES);
  const [lost, refused] = [losses.count("loss"), spoolOf(destination).countRefused()];
  if (lost > 0) losses.clear();
  return [
    ...(lost > 0
      ? [
          `${count(lost, "earlier event")} could not be written anywhere, and ${lost === 1 ? "is" : "are"} lost.`,
        ]
      : []),
    ...(refused > 0
      ? [`${count(refused, "earlier write")} failed. \`hardwon flush --retry\` tries again.`]
      : []),
  ];
}

function settle(
  { destination, cwd }: Session,
  work: { session_id?: string; budget_ms: number },
): Promise<Settled> {
  if (destination.kind === "file") probeWriting(destination.db);
  const store = destination.kind === "server" ? {} : destination;
  return runJob({ job: "settle", store, cwd, ...work }, work.budget_ms + GRACE);
}
