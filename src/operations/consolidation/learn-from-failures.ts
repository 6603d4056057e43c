import type { Context } from "../../core/context.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { reportContradiction } from "../../evolution/counter-evidence.ts";
import type { Proposal } from "../../evolution/propose.ts";
import { absentFacts } from "../../reflection/learning/absent-facts.ts";
import { draftLessons } from "../../reflection/learning/draft-lessons.ts";
import type { News } from "../../reflection/learning/read-new-runs.ts";
import { recoveries } from "../../reflection/learning/recoveries.ts";
import { sharedDrafts } from "../../reflection/learning/shared-drafts.ts";
import { type TopicEvidence, topicEvidence } from "../../reflection/learning/topic-evidence.ts";
import { rememberFacts } from "../../storage/project-facts.ts";
import { lastDerived, proposeDerived } from "./propose-derived.ts";

/** Drafts again the lessons about errors that the new runs bear on: each project's, then those for all. */
export async function learnFromFailures(context: Context, news: News): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  const touched = new Set<string>();
  for (const [index, [project_id, programs]] of [...news.programs].entries()) {
    const topics = await context.store.cases.topicsOf({ project_id }, [...programs]);
    for (const topic of await topicEvidence(context, project_id, topics)) {
      proposals.push(...(await learnTopic(context, topic, news)));
    }
    if (project_id !== null) for (const topic of topics) touched.add(topic);
    context.progress({ label: "Drafting lessons", done: index + 1, total: news.programs.size });
  }
  for (const draft of await sharedDrafts(context, [...touched])) {
    proposals.push(await proposeDerived(context, draft));
  }
  return proposals;
}

async function learnTopic(context: Context, evidence: TopicEvidence, news: News): Promise<Proposal[]> {
  const standing = await lastDerived(context, evidence.project_id, evidence.topic);
  if (standing && (await hasPassed(context, standing, evidence, news))) return [];

  const proposals: Proposal[] = [];
  for (const draft of draftLessons(evidence)) {
    await noteMissing(context, evidence, draft.content, null, evidence.failures.at(-1)?.at);
    proposals.push(await proposeDerived(context, draft));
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
