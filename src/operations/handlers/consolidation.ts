import type { Context } from "../../core/context.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { Leftovers } from "../../core/records/reports.ts";
import { propose } from "../../gate/index.ts";
import {
  correctionDrafts,
  learnFromFailures,
  learnFromReverts,
  learnFromVerdicts,
  leftovers,
  markAsLearned,
  narrowerDrafts,
  readNewRuns,
  recurringFactDrafts,
  withoutTasks,
} from "../../learn/index.ts";
import type { Handler } from "../catalogue.ts";
import { locate } from "../locate.ts";

/** Drafts one project's lessons of some kind. It may ask a model, and writes nothing in a dry run. */
type Drafter = (
  context: Context,
  project_id: string | null,
  options: { dry_run: boolean },
) => Promise<LessonDraft[]>;

const DRAFTERS: readonly Drafter[] = [recurringFactDrafts, correctionDrafts, narrowerDrafts];

export const memoryConsolidate: Handler<"memory_consolidate"> = async (context, { dry_run, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  const drafts = await draftAll(context, filter, dry_run);
  const result = dry_run
    ? await context.store.rehearse((store) => consolidate({ ...context, store }, filter, drafts))
    : await consolidate(context, filter, drafts);
  return { ...result, dry_run };
};

async function draftAll(
  context: Context,
  { project_id }: OwnerFilter,
  dry_run: boolean,
): Promise<LessonDraft[]> {
  const projects =
    project_id === undefined
      ? [...(await context.store.projects.list()).map(({ id }) => id), null]
      : [project_id];
  const drafts: LessonDraft[] = [];
  for (const project of projects) {
    for (const drafter of DRAFTERS) drafts.push(...(await drafter(context, project, { dry_run })));
  }
  return withoutTasks(context, drafts);
}

async function consolidate(
  context: Context,
  filter: OwnerFilter,
  drafts: readonly LessonDraft[],
): Promise<Leftovers & { created: Lesson[] }> {
  const news = await readNewRuns(context, filter);
  const proposals = [
    ...(await learnFromFailures(context, news)),
    ...(await learnFromVerdicts(context, news.verdicts)),
    ...(await learnFromReverts(context, filter)),
  ];
  await markAsLearned(context, filter, news);
  for (const draft of drafts) proposals.push(await propose(context, draft));
  const created = proposals.filter((proposal) => proposal.created).map(({ lesson }) => lesson);
  return {
    created: created.sort((a, b) => b.evidence.length - a.evidence.length),
    ...(await leftovers(context, filter)),
  };
}
