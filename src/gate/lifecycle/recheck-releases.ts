import type { Context } from "../../core/context.ts";
import type { Finding } from "../../core/records/lesson.ts";
import { isReleased, RELEASE_RULES, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { harmCheck } from "../checks/harm-check.ts";
import { wasApproved } from "../lessons/approved-lessons.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { withFlag, withoutFlags } from "./flags.ts";
import { requeue } from "./transitions.ts";

const RECALLED = "It released itself under earlier rules, and today's would have held it back.";

/**
 * Holds a store's unreviewed lessons against today's rules, once, and returns how many went back to review. What is
 * out of use is only flagged, so that neither a renewal nor a rollback brings it back unread.
 */
export async function recheckReleases(outer: Context): Promise<number> {
  const isCurrent = async ({ store }: Context): Promise<boolean> =>
    (await store.state.get<number>(RELEASE_RULES.name)) === RELEASE_RULES.version;
  if (await isCurrent(outer)) return 0;
  return atGate(outer, async (context) => {
    if (await isCurrent(context)) return 0;
    const { lessons, state } = context.store;
    let recalled = 0;
    for (const lesson of await lessons.list({
      status: ["candidate", "canary", "active", "expired", "superseded"],
    })) {
      const finding = lesson.origin === "rule" ? await harmCheck(context, lesson) : undefined;
      if (!finding || (await wasApproved(context, lesson))) continue;
      await holdBack(context, lesson, finding);
      recalled += Number(isReleased(lesson));
    }
    await state.set(RELEASE_RULES.name, RELEASE_RULES.version);
    return recalled;
  });
}

function holdBack(context: Context, lesson: StoredLesson, finding: Finding): Promise<StoredLesson> {
  const flagged = withFlag(lesson, "harm", finding.message, finding.quote);
  if (!isReleased(lesson)) return takeStep(context, "lesson_flagged", flagged, { flag: "harm" });
  const recalled = withFlag(withoutFlags(flagged, "ready", "undecided"), "rechecked", RECALLED);
  return requeue(context, { ...recalled, proven: false }, RECALLED);
}
