import { fits } from "../../../calls/index.ts";
import type { Context } from "../../../core/context.ts";
import type { Success } from "../../../core/records/case.ts";
import type { Environment } from "../../../core/records/environment.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../../core/records/stored-lesson.ts";
import { type Proposal, reportContradiction } from "../../../gate/index.ts";
import { absentFacts, invocationOf, rememberFacts, unaided } from "../../../memory/index.ts";
import type { News } from "../../cases/read-new-runs.ts";
import { lastDerived, proposeDerived } from "../../propose-derived.ts";
import { sharedDrafts } from "../shared/shared-drafts.ts";
import { draftLessons } from "./draft-lessons.ts";
import { type TopicEvidence, topicEvidence } from "./topic-evidence.ts";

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

/**
 * The times since its last failure that a call which the lesson speaks against has worked. For a playbook,
 * a success that followed its steps, or came in a session that first had to fix the error, is no recovery.
 */
function recoveries({ kind, trigger }: LessonContent, { failures, successes }: TopicEvidence): Success[] {
  const last = failures.at(-1);
  if (!trigger || !last) return [];
  const troubled = new Set(failures.map(({ session_id }) => session_id));
  const unforced =
    kind === "taboo"
      ? successes
      : unaided(successes, trigger.preparations ?? []).filter(({ session_id }) => !troubled.has(session_id));
  return unforced.filter(
    (success) =>
      (success.run_id === last.run_id ? success.position > last.position : success.at >= last.at) &&
      trigger.calls.some((pattern) => fits(pattern, invocationOf(success))),
  );
}
