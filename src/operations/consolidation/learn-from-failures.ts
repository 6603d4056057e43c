import type { Context } from "../../core/context.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Environment } from "../../core/records/environment.ts";
import { contentOf, type LessonContent, type LessonDraft } from "../../core/records/lesson-content.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { reportContradiction } from "../../evolution/counter-evidence.ts";
import { type Proposal, propose } from "../../evolution/propose.ts";
import { absentFacts } from "../../reflection/learning/absent-facts.ts";
import { draftLessons } from "../../reflection/learning/draft-lessons.ts";
import { markAsLearned, type News, readNewRuns } from "../../reflection/learning/read-new-runs.ts";
import { recoveries } from "../../reflection/learning/recoveries.ts";
import { type TopicEvidence, touchedTopics } from "../../reflection/learning/touched-topics.ts";
import { rememberFacts } from "../../storage/project-facts.ts";

/** Reads the runs that are new, and drafts again only the lessons that they bear on. */
export async function learnFromFailures(context: Context, filter: OwnerFilter): Promise<Proposal[]> {
  const news = await readNewRuns(context, filter);
  const proposals: Proposal[] = [];
  for (const [index, [project_id, programs]] of [...news.programs].entries()) {
    for (const topic of await touchedTopics(context, project_id, [...programs])) {
      proposals.push(...(await learnTopic(context, topic, news)));
    }
    context.progress({ label: "Drafting lessons", done: index + 1, total: news.programs.size });
  }
  await markAsLearned(context, filter, news);
  return proposals;
}

async function learnTopic(context: Context, evidence: TopicEvidence, news: News): Promise<Proposal[]> {
  const standing = await lastDerived(context, evidence.project_id, evidence.topic);
  if (standing && (await hasPassed(context, standing, evidence, news))) return [];

  const proposals: Proposal[] = [];
  for (const draft of draftLessons(evidence)) {
    await noteMissing(context, evidence, draft.content, null, evidence.failures.at(-1)?.at);
    proposals.push(await propose(context, await inStandingWords(context, draft)));
  }
  return proposals;
}

/**
 * Whether the error is a thing of the past, because the call has worked since. That counts against a taboo, and
 * against a playbook for something missing. Any other playbook is still the right answer to its error.
 */
async function hasPassed(
  context: Context,
  lesson: StoredLesson,
  evidence: TopicEvidence,
  news: News,
): Promise<boolean> {
  if (lesson.kind !== "taboo" && lesson.lifetime_ms === undefined) return false;
  const successes = recoveries(lesson, evidence);
  await noteMissing(context, evidence, lesson, true, successes.at(-1)?.at);
  for (const { session_id, memory_id } of successes.filter(({ run_id }) => news.run_ids.has(run_id))) {
    await reportContradiction(context, lesson.id, { session_id, memory_id, shows: "success" });
  }
  return successes.length > 0;
}

/** Records whether what the lesson takes to be missing was there, so that it can be judged with no checkout at hand. */
async function noteMissing(
  context: Context,
  { project_id, failures }: TopicEvidence,
  { preconditions }: LessonContent,
  isThere: true | null,
  at: string | undefined,
): Promise<void> {
  const typical = typeof preconditions?.typical_env === "object" ? preconditions.typical_env : {};
  const keys = Object.keys(absentFacts(failures)).filter((key) => key in typical);
  const facts: Environment = Object.fromEntries(keys.map((key) => [key, isThere]));
  if (project_id !== null && at !== undefined) await rememberFacts(context, { id: project_id }, facts, at);
}

/** More evidence may change which example is the most usual. That alone is not worth a new version. */
async function inStandingWords(context: Context, draft: LessonDraft): Promise<LessonDraft> {
  const standing =
    draft.key === undefined ? undefined : await lastDerived(context, draft.project_id, draft.key);
  const substance = ({ kind, trigger, preconditions }: LessonContent): string =>
    canonicalJson([kind, trigger, preconditions?.must, preconditions?.must_not]);
  return standing && substance(standing) === substance(draft.content)
    ? { ...draft, content: contentOf(standing) }
    : draft;
}

async function lastDerived(
  { store }: Context,
  project_id: string | null,
  key: string,
): Promise<StoredLesson | undefined> {
  const newest = await store.lessons.byKey(project_id, key);
  if (newest === undefined || newest.origin === "rule") return newest;
  return (await store.lessons.versions(newest.id)).find(({ origin }) => origin === "rule");
}
