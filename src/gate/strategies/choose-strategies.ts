import { advise, offerOf } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Offer } from "../../core/records/exposure.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import type { TaskView } from "../../core/records/task.ts";
import { storedKnowledge } from "../outcomes/offer-lessons.ts";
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
  const { store, now } = context;
  const { task, project, session_id } = occasion;
  const knowledge = storedKnowledge(context, {
    owner: { project_id: project.id, user_id: store.viewer ?? null, session_id },
    environment: async (keys) => ({ ...(await occasion.environment(keys)), ...taskFacts(task) }),
  });
  const audience = { ...knowledge.audience, exploration_share: 0 };
  const { applicable } = await advise({ ...knowledge, audience }, { about: "strategies" });

  const chosen: Chosen[] = [];
  for (const each of applicable) {
    const lesson = await store.lessons.get(each.lesson.id, each.lesson.version);
    if (!lesson?.release_id || (lesson.expires_at !== null && new Date(lesson.expires_at) <= now())) continue;
    chosen.push({ lesson, offer: offerOf(each) });
  }
  return chosen.sort((a, b) => (recency(a.lesson) < recency(b.lesson) ? 1 : -1));
}

/** Release ids rise with time too, which settles a tie on the caller's clock. */
function recency({ released_at, release_id }: StoredLesson): string {
  return `${released_at} ${release_id}`;
}
