import type { Context } from "../core/context.ts";
import type { Selection } from "./reach.ts";

/**
 * Drops the notes by which running sessions are advised, since they may repeat the selected words. A hook's log
 * doesn't say whose it is, so the words go from every log on this machine.
 */
export async function dropNotes({ store, machine }: Context, { id, ...owner }: Selection): Promise<void> {
  machine?.dropLoggedWords();
  if (id === undefined) return store.sessionNotes.drop(owner);
  for (const { session_id } of [...(await store.memories.get([id])), ...(await store.runs.get([id]))])
    if (session_id !== null) await store.sessionNotes.drop({ ...owner, session_id });
}
