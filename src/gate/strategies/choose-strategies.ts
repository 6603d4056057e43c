import { matchLessons, selectLessons } from "../../advice/index.ts";
import { keysOf } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Offer } from "../../core/records/exposure.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import type { TaskView } from "../../core/records/task.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { taskFacts } from "./task-conditions.ts";

/** A task, and where and when it is attempted. */
export interface Occasion {
  task: TaskView;
  project: { id: string; name: string };
  session_id: string;
  environment(keys: Iterable<string>): Promise<Environment>;
}

export interface Chosen {
  lesson: StoredLesson;
  offer: Offer;
}

/**
 * The released strategies whose conditions hold for a task, newest first, with those that a team canary keeps from
 * this session. It writes nothing, so one that is past its time is passed over here and expired by the next write.
 */
export async function chooseStrategies(context: Context, occasion: Occasion): Promise<Chosen[]> {
  const { store, policy, now } = context;
  const { task, project, session_id } = occasion;
  const live = await store.lessons.live(project.id, RELEASED);
  const { released } = matchLessons(live, { session_id, policy, exploration_share: 0 }, ({ strategy }) =>
    Number(strategy !== undefined),
  );
  if (released.length === 0) return [];

  const keys = new Set(released.flatMap(({ lesson }) => keysOf(lesson.preconditions)));
  const exposures = await store.exposures.list({ session_id });
  const { applicable } = selectLessons(released, {
    environment: { ...(await occasion.environment(keys)), ...taskFacts(task) },
    deviations: new Map(exposures.map(({ lesson_id, deviations }) => [lesson_id, deviations])),
    limit: released.length,
  });

  const chosen: Chosen[] = [];
  for (const { lesson: match, arm, randomised } of applicable) {
    const lesson = await store.lessons.get(match.id, match.version);
    if (!lesson?.release_id || (lesson.expires_at !== null && new Date(lesson.expires_at) <= now())) continue;
    const { id: lesson_id, version, release_id } = lesson;
    chosen.push({ lesson, offer: { lesson_id, version, release_id, arm, randomised } });
  }
  return chosen.sort((a, b) => (recency(a.lesson) < recency(b.lesson) ? 1 : -1));
}

/** Release ids rise with time too, which settles a tie on the caller's clock. */
function recency({ released_at, release_id }: StoredLesson): string {
  return `${released_at} ${release_id}`;
}
