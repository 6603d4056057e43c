import type { Context } from "../../core/context.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { type Recalled, recallMemories } from "../../storage/recall/recall.ts";
import { type Complaint, saying, type Verdict } from "./verdict.ts";

const USUAL_LIMIT = 10;
const DEEP_LIMIT = 200;

/** Whether what was expected is recalled, and if not, whether it was lost, buried, superseded or merged. */
export async function diagnoseMemories(
  context: Context,
  { query, expected, filter }: Complaint,
): Promise<Verdict> {
  const says = saying(expected);
  const holdersWithin = async (within: OwnerFilter): Promise<Recalled[]> =>
    (await recallMemories(context, { query: expected, filter: within, limit: DEEP_LIMIT })).filter(
      ({ text }) => says(text),
    );

  const results = await recallMemories(context, { query, filter, limit: DEEP_LIMIT });
  const rank = results.findIndex(({ text, outdated }) => says(text) && !outdated) + 1;
  if (rank > 0 && rank <= USUAL_LIMIT) {
    return {
      layer: "none",
      id: results[rank - 1]?.id,
      reason: `recall returns it, in place ${rank}.`,
      next_step: "Nothing to do.",
    };
  }

  const holders = await holdersWithin(filter);
  const holder = holders.find(({ outdated }) => !outdated) ?? holders[0];
  if (!holder) {
    const maySeeAll = context.actor.role === "maintainer" && !context.actor.projects;
    return maySeeAll && (await holdersWithin({})).length > 0 ? ELSEWHERE : NEVER_STORED;
  }
  if (holder.outdated) return superseded(holder);
  const standIn = await restatement(context, holder, results.slice(0, USUAL_LIMIT));
  return standIn && rank === 0 ? merged(holder, standIn) : notFindable(context, holder, rank);
}

export const NEVER_STORED: Verdict = {
  layer: "storage",
  reason: "No memory says it: it was never stored, or it was quarantined, retracted or erased.",
  next_step: "Store it with retain, or import the transcript that holds it.",
};

const ELSEWHERE: Verdict = {
  layer: "storage",
  reason: "It is stored, but under another project, user or session than the one asked about.",
  next_step: "Recall under that owner, or store it for this one too.",
};

function superseded({ id }: Recalled): Verdict {
  return {
    layer: "reflection",
    id,
    reason: `It is stored as ${id}, but a newer statement has superseded it, so it is marked outdated.`,
    next_step:
      "Recall with as_of to see it. If the newer statement is wrong, retract that; fact_history shows both.",
  };
}

function merged({ id }: Recalled, standIn: string): Verdict {
  return {
    layer: "reflection",
    id,
    reason: `It is stored as ${id}, but was merged with statements of the same fact, and ${standIn} is returned for them all.`,
    next_step: "If they are not the same fact, reject or roll back the fact lesson, which undoes the merge.",
  };
}

function notFindable({ embedder }: Context, { id }: Recalled, rank: number): Verdict {
  return {
    layer: "storage",
    id,
    reason: `It is stored as ${id}, but ${rank === 0 ? "this query doesn't find it" : `this query ranks it in place ${rank}`}.`,
    next_step: `Use words that it contains${embedder ? "" : ", set an embedder so that recall goes by meaning too"}, or raise limit.`,
  };
}

/** The id of a result that states the same fact as `holder` does. */
async function restatement(
  { store }: Context,
  holder: Recalled,
  results: readonly Recalled[],
): Promise<string | undefined> {
  const own = await store.facts.of([holder.id]);
  const returned = await store.facts.of(results.map(({ id }) => id));
  return returned.find((fact) => own.some(({ topic, value }) => topic === fact.topic && value === fact.value))
    ?.source_id;
}
