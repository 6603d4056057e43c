import { type Context, inTransaction } from "../../core/context.ts";
import type { RunOutcome } from "../../core/records/run.ts";
import { count } from "../../core/wording.ts";
import { nextRevision, RUNS_LOCK } from "./record-run.ts";

/**
 * Gives each verdict to the runs of that name, and returns how many changed. Where a task was attempted more than
 * once and some attempts are `inHand`, the verdict is about those and leaves the others alone.
 */
export function applyVerdicts(
  outer: Context,
  outcomes: ReadonlyMap<string, RunOutcome>,
  inHand: ReadonlySet<string>,
): Promise<number> {
  return inTransaction(outer, async (context) => {
    const { runs } = context.store;
    await context.store.lock(RUNS_LOCK);
    const named = await runs.named([...outcomes.keys()]);
    const namesInHand = new Set(named.filter(({ id }) => inHand.has(id)).map(({ name }) => name));
    const meant = named.filter(({ id, name }) => inHand.has(id) || !namesInHand.has(name));
    const verdicts = new Map(meant.map(({ id, name }) => [id, outcomes.get(name)]));

    let changed = 0;
    for (const run of await runs.get([...verdicts.keys()])) {
      const outcome = verdicts.get(run.id);
      if (outcome === "unknown" || outcome === run.outcome) continue;
      await runs.update(run.id, { outcome, revision: await nextRevision(context) });
      changed++;
    }
    warnOfUnmatched(context, [...outcomes.keys()], new Set(named.map(({ name }) => name)));
    return changed;
  });
}

function warnOfUnmatched(context: Context, names: string[], matched: Set<string>): void {
  const unmatched = names.filter((name) => !matched.has(name));
  if (unmatched.length === 0) return;
  context.warn({
    code: "outcomes_unmatched",
    message: `No recorded run matches ${count(unmatched.length, "verdict")}, such as the one for ${unmatched[0]}.`,
  });
}
