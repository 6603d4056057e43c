import type { Context } from "../core/context.ts";
import { HardwonError } from "../core/errors.ts";
import { newId } from "../core/ids.ts";
import { dropDecisions, flagLostEvidence } from "../gate/index.ts";
import { tombstonesOfEvents, tombstonesOfWrites } from "../memory/index.ts";
import { dropNotes } from "./drop-notes.ts";
import { reopenRuns, withWritersHeld } from "./erase.ts";
import { idsOf, reachOf, type Selection } from "./reach.ts";

export interface Retraction {
  /** The memories that were not hidden before. */
  memory_ids: string[];
  /** The lessons that lost evidence. */
  flagged: string[];
}

/** Hides the selected memories and those drawn from them, and flags the lessons that rest on them. */
export function hide(outer: Context, selection: Selection): Promise<Retraction> {
  return withWritersHeld(outer, async (context) => {
    const { store } = context;
    const { holdings, resting } = await reachOf(context, selection);
    const reached = await store.memories.get(idsOf(holdings, "memory"));
    if (reached.length === 0) throw nothingToRetract(selection);
    const memories = reached.filter(({ state }) => state !== "retracted");
    const memory_ids = memories.map(({ id }) => id);
    if (memory_ids.length === 0) return { memory_ids, flagged: [] };

    await dropNotes(context, selection);
    await dropDecisions(context);
    await store.memories.setState(memory_ids, "retracted");
    await store.erasures.bury([
      ...tombstonesOfWrites(memories),
      ...(await tombstonesOfEvents(context, memory_ids, [])),
    ]);
    await reopenRuns(
      context,
      (await store.erasures.eventsOf(memory_ids)).map(({ run_id }) => run_id),
    );
    const flagged = await flagLostEvidence(context, resting, memory_ids);
    await store.audit.append({
      at: context.now().toISOString(),
      action: "retracted",
      subject_id: selection.id ?? newId("ret"),
      payload: { memory_ids, flagged },
    });
    return { memory_ids, flagged };
  });
}

function nothingToRetract({ id, session_id }: Selection): HardwonError {
  return new HardwonError(
    "not_found",
    id === undefined ? `The session ${session_id} has no memories.` : `There is no memory ${id}.`,
    "Take the id or the session from recall. A lesson is withdrawn with lesson_rollback or lesson_reject.",
  );
}
