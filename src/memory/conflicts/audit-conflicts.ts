import { type Context, inTransaction } from "../../core/context.ts";
import type { Fact } from "../../core/records/fact.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { count } from "../../core/wording.ts";
import { drawAndRecordFacts } from "../facts/record-facts.ts";
import type { Timeline } from "../facts/timeline.ts";
import { QUESTIONS_ASKED } from "./open-pairs.ts";
import { linkConflicts, type PlanStep, stepsFor } from "./plan.ts";
import { recordedConflicts } from "./recorded-conflicts.ts";
import { queueSuspicions, secondOpinion } from "./second-opinion.ts";
import { survey, type Unread } from "./survey.ts";

export interface Resolution {
  plan: PlanStep[];
  /** How many facts were compared. */
  facts: number;
  /** How many statements the rules could not read. */
  unread: number;
}

/**
 * Every conflict that is not yet settled: those never applied, and those that wait for review.
 * Unless it is a dry run, it records the facts of episodes that had none, and links the conflicts.
 */
export async function auditConflicts(
  context: Context,
  filter: OwnerFilter,
  dry_run: boolean,
): Promise<Resolution> {
  const unrecorded: Fact[][] = [];
  let latestUnread: Unread[] = [];
  let unread = 0;
  for await (const page of survey(context, filter)) {
    if (dry_run) unrecorded.push(page.unrecorded);
    else await drawAndRecordFacts(context, page.sources);
    unread += page.unread.length;
    latestUnread = [...latestUnread, ...page.unread].slice(-QUESTIONS_ASKED);
  }
  if (unread > 0) {
    context.warn({
      code: "statements_unread",
      message: `The rules could not read ${count(unread, "statement")}, so a conflict there would be missed.`,
    });
  }

  const resolve = async (inner: Context): Promise<{ timelines: Timeline[]; plan: PlanStep[] }> => {
    const { timelines, conflicts: open } = await recordedConflicts(inner, filter, unrecorded.flat());
    if (!dry_run)
      await linkConflicts(
        inner,
        open.filter(({ linked }) => !linked),
      );
    return { timelines, plan: stepsFor(open) };
  };
  const { timelines, plan } = dry_run
    ? await resolve(context)
    : await inTransaction(context, async (inner) => inner.store.lock("facts").then(() => resolve(inner)));

  const suspicions = await secondOpinion(context, { timelines, unread: latestUnread });
  if (!dry_run) await queueSuspicions(context, suspicions);
  const facts = timelines.reduce((sum, timeline) => sum + timeline.facts.length, 0);
  return { plan: [...plan, ...suspicions.map(({ step }) => step)], facts, unread };
}
