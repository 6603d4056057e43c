import type { Context } from "../core/context.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import type { Selection } from "./reach.ts";

/**
 * Drops the notes by which running sessions are advised, and the spans held for them, since they may repeat the selected words. A hook's log
 * doesn't say whose it is, so the words go from every log on this machine.
 */
export async function dropNotes({ store, machine }: Context, { id, ...owner }: Selection): Promise<void> {
  machine?.dropLoggedWords();
  const drop = async (filter: OwnerFilter): Promise<void> => {
    await store.sessionNotes.drop(filter);
    // Spans name no agent.
    if (filter.agent_id === undefined) await store.traces.drop(filter);
  };
  if (id === undefined) return drop(owner);
  for (const { session_id } of [...(await store.memories.get([id])), ...(await store.runs.get([id]))])
    if (session_id !== null) await drop({ ...owner, session_id });
}
