import type { Context } from "../../core/context.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { groupBy } from "../../memory/index.ts";
import { atGate, takeStep } from "./at-gate.ts";

/** Which of two lessons stays: one that has earned its place, else one that was turned down, so that it remains so. */
const PRECEDENCE: LessonStatus[] = ["active", "rejected", "rolled_back", "demoted", "canary", "candidate"];

const IN_PLAY: LessonStatus[] = ["active", "canary", "candidate"];

/** Leaves one of each lesson that a learner drew twice, in two projects that are now one. Returns how many gave way. */
export function retireDuplicates(outer: Context, project_id: string): Promise<number> {
  return atGate(outer, async (context) => {
    const versions = await context.store.lessons.list({ project_id });
    const learned = new Set(versions.filter(({ learner }) => learner).map(({ id }) => id));
    const alike = groupBy(versions, ({ id, key, user_id }) =>
      learned.has(id) ? [JSON.stringify([key, user_id])] : [],
    );
    let retired = 0;
    for (const group of alike.values()) {
      const [kept] = group.toSorted((a, b) => rankOf(a) - rankOf(b));
      const others = group.filter(({ id }) => id !== kept?.id);
      for (const lesson of others.filter(({ status }) => IN_PLAY.includes(status)))
        await takeStep(
          context,
          "lesson_superseded",
          { ...lesson, status: "superseded" },
          { duplicate_of: kept?.id },
        );
      // Under its old key, the next draft would bring it back.
      for (const id of new Set(others.map(({ id }) => id))) {
        await context.store.lessons.rekey(id, `duplicate ${id}`);
        retired++;
      }
    }
    return retired;
  });
}

function rankOf({ status }: StoredLesson): number {
  return PRECEDENCE.includes(status) ? PRECEDENCE.indexOf(status) : PRECEDENCE.length;
}
