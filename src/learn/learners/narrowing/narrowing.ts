import { narrowConditions } from "../../../conditions/index.ts";
import type { Environment, Preconditions } from "../../../core/records/environment.ts";
import type { Outcome } from "../../../core/records/exposure.ts";
import { contentOf } from "../../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../../core/records/stored-lesson.ts";
import { RELEASED } from "../../../gate/index.ts";
import type { Draft, Evidence, Learner } from "../../learner.ts";

/** With fewer on either side, almost any fact would seem to tell them apart. */
const LEAST_DEVIATIONS = 2;
const LEAST_SUCCESSES = 2;

/** A narrower version of each lesson whose deviations share a fact that its successes lack. Only the newest is narrowed. */
export const narrowing: Learner = {
  name: "narrowing",
  version: "1",
  origin: "rule",

  async *learn(evidence, { projects }) {
    const { lessons } = evidence.store;
    for (const project_id of projects) {
      for (const lesson of await lessons.list({ project_id, status: [...RELEASED, "demoted"] })) {
        if (lesson.project_id !== project_id || lesson.tally.health.deviations < LEAST_DEVIATIONS) continue;
        const draft = await narrowed(evidence, lesson);
        if (draft) yield { type: "draft", draft };
      }
    }
  },
};

async function narrowed({ store }: Evidence, lesson: StoredLesson): Promise<Draft | undefined> {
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
  const content = { ...contentOf(lesson), preconditions };
  return { id, based_on: version, narrows: true, project_id, origin, sources, content };
}
