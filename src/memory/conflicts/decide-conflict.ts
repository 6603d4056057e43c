import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { PlanStep } from "../../core/records/fact.ts";
import { type Conflict, loadTimelines } from "../facts/timeline.ts";
import { linkConflicts, stepsFor } from "./plan.ts";

/** Takes back the updates that a memory is part of, so that both sides stand as current again. */
export function undoUpdate(context: Context, id: string): Promise<PlanStep[]> {
  return decide(context, id, "conflict_undone", (conflicts) => {
    const updates = conflicts.filter(({ stands }) => stands === "newer" || stands === "older");
    // A fact in the middle of a history is named to bring it back, not to bring back the one before it.
    const lost = updates.filter((it) => isSide(it.stands === "newer" ? it.older : it.newer, id));
    return (lost.length > 0 ? lost : updates).map((conflict) => ({
      ...conflict,
      stands: "both",
      action: "KEEP_BOTH",
      reason: `Undone: ${conflict.reason}`,
    }));
  });
}

/**
 * Settles a memory's flagged conflicts in its favour, or lets both sides stand. What is decided already stays so.
 * With `against`, a conflict with any other memory is left for another decision.
 */
export function settleConflict(
  context: Context,
  id: string,
  keepBoth: boolean,
  against?: readonly string[],
): Promise<PlanStep[]> {
  const isNamed = (side: Conflict["older"]): boolean =>
    [id, ...(against ?? [side.memory_id])].some((named) => isSide(side, named));
  return decide(context, id, "conflict_settled", (conflicts) =>
    conflicts
      .filter(({ stands, older, newer }) => stands === "undecided" && isNamed(older) && isNamed(newer))
      .map((conflict) => ({
        ...conflict,
        stands: keepBoth ? "both" : isSide(conflict.newer, id) ? "newer" : "older",
        action: keepBoth ? "KEEP_BOTH" : "UPDATE",
        reason: keepBoth ? "Both stand." : `${id} stands.`,
      })),
  );
}

function decide(
  context: Context,
  id: string,
  action: string,
  choose: (conflicts: Conflict[]) => Conflict[],
): Promise<PlanStep[]> {
  return inTransaction(context, async (inner) => {
    await inner.store.lock("facts");
    const [memory] = await inner.store.memories.get([id]);
    if (memory?.state !== "visible") {
      throw new HardwonError("not_found", `No memory has the id ${id}.`, "Pass one of a plan's memory_ids.");
    }
    const timelines = await loadTimelines(inner, await inner.store.facts.of([id]));
    const own = timelines
      .flatMap(({ conflicts }) => conflicts)
      .filter((it) => isSide(it.older, id) || isSide(it.newer, id));
    const decided = choose(own);
    if (decided.length === 0) {
      throw new HardwonError(
        "conflict",
        `${id} is part of no ${action === "conflict_undone" ? "update" : "conflict that waits for review"}.`,
        "It may have been settled meanwhile: fact_history shows where it stands. An imported message takes part once an audit has been applied.",
      );
    }
    await linkConflicts(inner, decided, action);
    return stepsFor(decided);
  });
}

function isSide({ memory_id, source_id }: Conflict["older"], id: string): boolean {
  return memory_id === id || source_id === id;
}
