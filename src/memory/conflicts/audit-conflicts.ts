import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact, PlanStep } from "../../core/records/fact.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { count } from "../../core/wording.ts";
import { evidenceIn } from "../extraction/evidence-in.ts";
import { claimOf } from "../facts/claim-of.ts";
import { isReply, readMemory, unrecordedFact } from "../facts/draw-facts.ts";
import { drawAndRecordFacts } from "../facts/record-facts.ts";
import { type Conflict, type Timeline, timelinesOf } from "../facts/timeline.ts";
import { linkConflicts, stepsFor } from "./plan.ts";
import { QUESTIONS_ASKED, queueSuspicions, secondOpinion } from "./second-opinion.ts";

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

/** A sentence that asserts something which the rules could not read. */
export interface Unread {
  source: StoredMemory;
  sentence: string;
}

/** What one page of episodes states beyond the facts that are recorded. */
interface SurveyPage {
  /** Facts in episodes that none were drawn from yet, such as an imported transcript's messages. */
  unrecorded: Fact[];
  /** The episodes that state them. */
  sources: StoredMemory[];
  unread: Unread[];
  /** The sequence number of the page's last episode. */
  reached: number;
}

const PAGE = 1000;

/** Reads the episodes written after the sequence number `after`, a page at a time. It writes nothing. */
async function* survey(context: Context, filter: OwnerFilter, after = 0): AsyncIterable<SurveyPage> {
  const { store, settings } = context;
  for (let reached = after; ; ) {
    const episodes = await store.memories.list({
      ...filter,
      kinds: ["episode"],
      after: reached,
      limit: PAGE,
    });
    reached = episodes.at(-1)?.sequence ?? reached;
    const spoken = episodes
      .filter((episode) => episode.origin !== "tool" && !isReply(episode))
      .flatMap((episode) => evidenceIn([episode]));
    const drawn = new Set(
      (await store.facts.drawnFrom(spoken.map(({ id }) => id))).map((fact) => fact.source_id),
    );

    const page: SurveyPage = { unrecorded: [], sources: [], unread: [], reached };
    for (const source of spoken) {
      const { facts, unread } = readMemory(source, settings);
      if (facts.length === 0 && drawn.has(source.id)) continue;
      for (const sentence of unread) page.unread.push({ source, sentence });
      if (facts.length === 0 || drawn.has(source.id)) continue;
      page.sources.push(source);
      for (const fact of facts) page.unrecorded.push(unrecordedFact(source, claimOf(fact, source)));
    }
    yield page;
    if (episodes.length < PAGE) return;
  }
}

interface RecordedConflicts {
  timelines: Timeline[];
  /** Those that were never applied, or wait for review. */
  conflicts: Conflict[];
  /** How many facts are recorded. */
  facts: number;
}

/** The conflicts among recorded facts, and any `unrecorded` ones beside them. It reads no episode and asks no model. */
export async function recordedConflicts(
  { store, settings }: Context,
  filter: OwnerFilter,
  unrecorded: readonly Fact[] = [],
): Promise<RecordedConflicts> {
  const recorded = await store.facts.list(filter);
  const links = await store.facts.linksOf(recorded.map(({ memory_id }) => memory_id));
  const timelines = timelinesOf([...recorded, ...unrecorded], links, settings);
  const conflicts = timelines
    .flatMap((timeline) => timeline.conflicts)
    .filter(({ linked, stands }) => !linked || stands === "undecided");
  return { timelines, conflicts, facts: recorded.length };
}
