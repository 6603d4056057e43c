import { narrowConditions } from "../../../conditions/index.ts";
import type { Context } from "../../../core/context.ts";
import type { Environment, Preconditions } from "../../../core/records/environment.ts";
import type { Outcome } from "../../../core/records/exposure.ts";
import { contentOf, type LessonDraft } from "../../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../../core/records/stored-lesson.ts";
import { RELEASED } from "../../../gate/index.ts";

/** With fewer on either side, almost any fact would seem to tell them apart. */
const LEAST_DEVIATIONS = 2;
const LEAST_SUCCESSES = 2;

/**
 * A narrower version of each lesson of the project whose deviations share a fact that its successes lack.
 * A version is narrowed once, and not at all while a later one exists.
 */
export async function narrowerDrafts(context: Context, project_id: string | null): Promise<LessonDraft[]> {
  const { lessons } = context.store;
  const drafts: LessonDraft[] = [];
  for (const lesson of await lessons.list({ project_id, status: [...RELEASED, "demoted"] })) {
    if (lesson.project_id !== project_id || lesson.tally.health.deviations < LEAST_DEVIATIONS) continue;
    if ((await lessons.get(lesson.id))?.version !== lesson.version) continue;
    const draft = await narrowed(context, lesson);
    if (draft) drafts.push(draft);
  }
  return drafts;
}

async function narrowed({ store }: Context, lesson: StoredLesson): Promise<LessonDraft | undefined> {
  const { id, version, project_id, origin, sources } = lesson;
  const uses = await store.exposures.list({ release_id: `${lesson.release_id}`, reported: true });
  const where = (outcome: Outcome): Environment[] =>
    uses.filter((use) => use.followed && use.outcome === outcome).map((use) => use.environment);
  const dataset = await store.datasets.get(lesson.evaluations.recorded.dataset_hash);
  const learnedIn = (dataset?.cases ?? [])
    .filter(({ expect }) => expect === "fire")
    .map(({ environment }) => environment);
  const narrow = (worked: Environment[]): Preconditions | undefined =>
    lesson.preconditions && worked.length >= LEAST_SUCCESSES
      ? narrowConditions({ preconditions: lesson.preconditions, worked, failed: where("deviated") })
      : undefined;
  // Its source cases are successes too. If they didn't record the telling fact, evaluation will say so.
  const preconditions = narrow([...where("succeeded"), ...learnedIn]) ?? narrow(where("succeeded"));
  if (!preconditions) return undefined;
  return {
    id,
    based_on: version,
    narrows: true,
    project_id,
    origin,
    sources,
    content: { ...contentOf(lesson), preconditions },
  };
}
