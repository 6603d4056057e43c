import type { Memory, PlainLesson, Session } from "../memory.ts";
import { type Embed, queryOf } from "./embedding.ts";

/** What to add to a lesson's cosine in this session. Undefined leaves the lesson out. */
export type Bonus = (lesson: PlainLesson, session: Session) => Promise<number | undefined>;

export const everyProject: Bonus = async () => 0;
export const ownProject: Bonus = async ({ projects }, { project }) =>
  projects.includes(project) ? 0 : undefined;

/** The lessons that are most like the failure. */
export function bySimilarity(embed: Embed, bonus: Bonus): Memory {
  let held: readonly PlainLesson[] = [];
  return {
    async train(_, lessons) {
      held = lessons;
    },
    async advise(session, failure) {
      const query = await embed(queryOf(failure));
      const scored: { lesson: PlainLesson; score: number }[] = [];
      for (const lesson of held) {
        const added = await bonus(lesson, session);
        if (added === undefined) continue;
        const cosine = (await embed(lesson.text)).reduce(
          (sum, value, at) => sum + value * (query[at] ?? 0),
          0,
        );
        scored.push({ lesson, score: cosine + added });
      }
      return scored.sort((a, b) => b.score - a.score).map(({ lesson }) => lesson);
    },
  };
}
