import type { Context } from "../core/context.ts";
import type { LessonFilter } from "../core/ports/lesson-records.ts";
import { atGate } from "./at-gate.ts";
import { expireOutdatedFacts } from "./expire-outdated-facts.ts";
import { REVIEW_DAYS, withdraw } from "./transitions.ts";

/** Expires what is past its time or no longer true. There is no daemon, so whatever reads or moves lessons calls this first. */
export async function expireDue(context: Context): Promise<void> {
  await expireOutdatedFacts(context);
  const due: LessonFilter = {
    status: ["candidate", "canary", "active"],
    due_by: context.now().toISOString(),
  };
  if ((await context.store.lessons.count(due)) === 0) return;
  await atGate(context, async (inner) => {
    for (const lesson of await inner.store.lessons.list(due)) {
      const reason =
        lesson.status === "candidate"
          ? `nobody reviewed it in ${REVIEW_DAYS} days`
          : "it reached its time limit";
      await withdraw(inner, lesson, "expired", reason);
    }
  });
}
