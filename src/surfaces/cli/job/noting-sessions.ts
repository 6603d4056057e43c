import { jobSession, noteInJobFile } from "../../../adapters/job-file.ts";
import { callOperation } from "../../../sdk/bind-operations.ts";
import { type Connection, trackCalls } from "../../../sdk/track-calls.ts";
import { printWarnings } from "../output.ts";

const SHOWS_LESSONS = ["playbook_recall", "action_check"];

/** Inside `hardwon run`, the same connection, noting each session that asks for lessons so that it gets the verdict. */
export function notingSessions(memory: Connection): Connection {
  const fallback = jobSession();
  if (fallback === undefined) return memory;
  return trackCalls(async (operation, given) => {
    if (!SHOWS_LESSONS.includes(operation.name)) return callOperation(memory, operation, given);
    const session_id = Object(given).session_id ?? fallback;
    const result = await callOperation(memory, operation, { ...Object(given), session_id });
    printWarnings(noteInJobFile(session_id));
    return result;
  }, memory.close);
}
