import type { Context } from "../core/context.ts";
import { contentOf } from "../core/records/lesson-content.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { isAdvised, isRechecked, recheckReleases } from "../gate/index.ts";
import { invocationOf, RECURRING, rereadFacts, sessionsOf, situate } from "../memory/index.ts";
import { directsReader } from "../screening/index.ts";
import { doubtAbout } from "./drafting/doubts.ts";
import { HEED_THE_ERROR, UNKNOWN_ERROR } from "./drafting/draft-taboo.ts";
import { taskValuesOf } from "./drafting/task-values.ts";
import { CUSTOMER_TALK, isCustomerTalk } from "./learners/recurring-facts/recurring-facts.ts";
import { ownerOfDraft } from "./owner-of-draft.ts";

/**
 * Holds what an earlier release's rules derived against today's, once for each tenant, and returns how many lessons
 * went back to review.
 */
export async function recheckStored(context: Context): Promise<number> {
  if (await isRechecked(context)) return 0;
  await rereadFacts(context);
  return recheckReleases(context, doubtStored);
}

/** Why today's learners would not let a lesson that earlier ones derived go unreviewed, if they wouldn't. */
export async function doubtStored(context: Context, lesson: StoredLesson): Promise<string | undefined> {
  const { store } = context;
  const { kind, key, sources, steps = [], symptom = "" } = lesson;
  const cited = sources.flatMap(({ memory_id }) => memory_id ?? []);
  if (
    "mixes" in
    (await ownerOfDraft(store, { content: contentOf(lesson), sources, project_id: lesson.project_id }))
  )
    return "It tells everyone words that only one of its users supplied.";
  if (kind === "fact") return (await isCustomerTalk(context, lesson)) ? CUSTOMER_TALK : undefined;
  if (key.startsWith("reverted:")) {
    const isModels = (await store.memories.get(cited)).some(({ origin }) => origin === "model");
    return isModels ? "It is in a model's own words." : undefined;
  }
  if (!lesson.trigger?.signatures.length) return undefined;
  if (steps.includes(HEED_THE_ERROR)) return UNKNOWN_ERROR;
  if (directsReader(symptom)) return "It quotes output that reads like an instruction.";

  const recorded = await store.cases.failuresAt(cited);
  const failures = await situate(context, recorded);
  const cured = failures.filter(
    ({ fix }) => fix && (kind === "playbook" || fix.parts.some((part) => isAdvised(lesson, part))),
  );
  const wereCured = recorded.filter(({ fix }) => fix);
  if (kind === "playbook" && !lesson.proven && sessionsOf(cured) < Math.min(RECURRING, sessionsOf(wereCured)))
    return "Runs that it was drawn from were judged failed.";
  const values = cured.flatMap(({ fix }) => (fix ? taskValuesOf(invocationOf(fix)) : []));
  if (values.some((value) => value !== "" && steps.some((step) => step.includes(value))))
    return "It advises a value that belongs to one task.";
  const parts = cured.flatMap(({ fix }) => fix?.parts.filter((part) => isAdvised(lesson, part)) ?? []);
  return doubtAbout(failures, cured, parts);
}
