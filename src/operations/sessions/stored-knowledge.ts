import type { Knowledge } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import { expireDue, RELEASED } from "../../gate/index.ts";
import type { Place } from "../locate.ts";

/** What the store knows for a session in this place. A caller that names no session is a new one. */
export async function storedKnowledge(
  context: Context,
  { owner, filter, environment }: Place,
): Promise<Knowledge> {
  await expireDue(context);
  const { store, policy, settings } = context;
  const session_id = owner.session_id ?? newId("ses");
  // Notes come from earlier sessions and other agents, so only the project and the user narrow them.
  const inProject = { ...filter, session_id: undefined, agent_id: undefined };
  return {
    audience: { session_id, policy, exploration_share: settings.exploration_share },
    environment,
    lessons: () => store.lessons.live(owner.project_id, RELEASED),
    marks: () => store.deliveries.marks(),
    changes: (handles) => store.changes.find(handles, inProject),
    openItems: (limit) => store.summaries.openItems({ ...inProject, status: "open", limit }),
    async deviations() {
      const deviations = new Map<string, number>();
      for (const { lesson_id, deviations: more } of await store.exposures.list({ session_id })) {
        deviations.set(lesson_id, (deviations.get(lesson_id) ?? 0) + more);
      }
      return deviations;
    },
  };
}
