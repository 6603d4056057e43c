import { acrossUsers, type Context } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { Lesson } from "../core/records/lesson.ts";
import type { Origin } from "../core/records/memory.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import type { Leftovers } from "../core/records/reports.ts";
import { isReleased } from "../core/records/stored-lesson.ts";
import { type Proposal, presentLesson, withdrawUnfounded } from "../gate/index.ts";
import { doubtedEvidence, reviewBriefedItems, settleDoubts, takeExcerpts } from "../memory/index.ts";
import type { Learner, News } from "./learner.ts";
import { conventions } from "./learners/conventions/conventions.ts";
import { instructions } from "./learners/instructions/instructions.ts";
import { narrowing } from "./learners/narrowing/narrowing.ts";
import { playbooks } from "./learners/playbooks/playbooks.ts";
import { recurringFacts } from "./learners/recurring-facts/recurring-facts.ts";
import { reverts } from "./learners/reverts/reverts.ts";
import { shared } from "./learners/shared/shared.ts";
import { type Attempt, strategies } from "./learners/strategies/strategies.ts";
import { taboos } from "./learners/taboos/taboos.ts";
import { verdicts } from "./learners/verdicts/verdicts.ts";
import { leftovers } from "./leftovers.ts";
import { coversEveryone, markFor, readRuns, revisionRead } from "./read-runs.ts";
import { runLearner } from "./run-learner.ts";
import { storeFacts } from "./store-facts.ts";

/** In order. Each sees the lessons of those before it, as `shared` must. */
const LEARNERS = [
  playbooks,
  taboos,
  shared,
  conventions,
  verdicts,
  reverts,
  recurringFacts,
  instructions,
  narrowing,
];

const PAGE = 1000;

/**
 * Stores the cases and facts of what is new, then runs each learner on its news.
 *
 * A dry run does the same in a transaction that is thrown away, because each step reads what the one before wrote.
 * It has no model: a call would hold that transaction open, and spend tokens that no record would show.
 */
export async function consolidate(
  asking: Context,
  filter: OwnerFilter,
  { dry_run = false, learners = LEARNERS }: { dry_run?: boolean; learners?: readonly Learner[] } = {},
): Promise<Leftovers & { created: Lesson[] }> {
  if (dry_run)
    return asking.store.rehearse((store) =>
      consolidate({ ...asking, store, model: undefined }, filter, { learners }),
    );

  // The marks of how far it has read are everyone's, so it reads everyone's, and tells the caller of its own.
  const context = acrossUsers(asking);
  const { store } = context;
  const projects =
    filter.project_id === undefined
      ? [...(await store.projects.list()).map(({ id }) => id), null]
      : [filter.project_id];
  const readers = await Promise.all(
    learners.map(async (learner) => ({
      learner,
      since: await revisionRead(context, runsMark(learner), filter),
    })),
  );
  for (const project_id of projects) await storeFacts(context, project_id);
  for (const project_id of projects) await takeExcerpts(context, project_id);
  await reviewBriefedItems(context, filter);
  const doubts = await doubtsIn(context, filter, projects);
  const earliest = Math.min(...readers.map(({ since }) => since));
  const runs = await readRuns(context, filter, earliest);

  const proposals: Proposal[] = [];
  for (const { learner, since } of readers) {
    const unread = runs.filter(({ revision }) => revision > since);
    proposals.push(...(await catchUp(context, learner, { filter, projects, runs: unread })));
  }
  for (const [project_id, doubted] of doubts) {
    await withdrawUnfounded(
      context,
      doubted,
      proposals.map(({ lesson }) => lesson),
    );
    await settleDoubts(context, project_id, doubted);
  }
  const created: Lesson[] = [];
  for (const { lesson } of proposals.filter((proposal) => proposal.created)) {
    const stored = await asking.store.lessons.get(lesson.id, lesson.version);
    if (stored) created.push(presentLesson(asking, stored));
  }
  created.sort((a, b) => b.evidence.length - a.evidence.length);
  return { created, ...(await leftovers(asking, filter)) };
}

/** For each project, the evidence that corrections have changed. Only a reading of all its runs can judge that. */
async function doubtsIn(context: Context, filter: OwnerFilter, projects: readonly (string | null)[]) {
  const doubts = new Map<string | null, string[]>();
  if (!coversEveryone(filter)) return doubts;
  for (const project_id of projects) {
    const doubted = await doubtedEvidence(context, project_id);
    if (doubted.length > 0) doubts.set(project_id, doubted);
  }
  return doubts;
}

/** The new playbooks of a success, or the strategies for a failure. The rules' own comes first once it is released. */
export async function learnFromAttempt(context: Context, attempt: Attempt): Promise<Lesson[]> {
  const proposals = await runLearner(context, strategies, attempt);
  if (!attempt.failure) return proposals.filter(({ created }) => created).map(({ lesson }) => lesson);
  const lessons = proposals.map(({ lesson }) => lesson);
  return lessons.slice(-1).some(isReleased) ? lessons.reverse() : lessons;
}

/**
 * A learner's marks move only once all that it found is at the gate, so after a crash it gets the same news again.
 * The slower of two runs at once may set a mark back. The next run then drafts over whatever it proposed from less.
 */
async function catchUp(
  context: Context,
  learner: Learner,
  news: Omit<News, "messages">,
): Promise<Proposal[]> {
  const { state, memories } = context.store;
  const marks = new Map<string, number>();

  async function* messages(project_id: string | null, origin?: Origin): AsyncIterable<StoredMemory> {
    const mark = `messages_read:${learner.name}:${project_id ?? "none"}`;
    const owner = { project_id: project_id ?? "", or_no_project: project_id === null };
    let after = (await state.get<number>(mark)) ?? 0;
    for (;;) {
      const page = await memories.list({ ...owner, kinds: ["episode"], origin, after, limit: PAGE });
      if (page.length === 0) return;
      for (const message of page) {
        yield message;
        after = message.sequence;
        marks.set(mark, after);
      }
    }
  }

  const users = new Set(news.runs.map(({ user_id }) => user_id));
  const isConcerned = (user_id: string): boolean => users.has(user_id) || marks.size > 0;
  const proposals = await runLearner(context, learner, { ...news, messages }, isConcerned);
  const last = coversEveryone(news.filter) ? news.runs.at(-1) : undefined;
  if (last) marks.set(markFor(runsMark(learner), news.filter), last.revision);
  for (const [mark, position] of marks) await state.set(mark, position);
  return proposals;
}

function runsMark({ name }: Learner): string {
  return `runs_read:${name}`;
}
