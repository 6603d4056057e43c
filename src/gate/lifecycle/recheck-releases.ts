import type { Context } from "../../core/context.ts";
import { isReleased, RELEASE_RULES, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { harmCheck } from "../checks/harm-check.ts";
import { wasApproved } from "../lessons/approved-lessons.ts";
import { atGate, takeStep } from "./at-gate.ts";
import { withFlag, withoutFlags } from "./flags.ts";
import { requeue } from "./transitions.ts";

/** The learners' own reason to hold a stored lesson back. */
type Doubt = (context: Context, lesson: StoredLesson) => Promise<string | undefined>;

const RECALLED = "It released itself under earlier rules, and today's would have held it back.";

export async function isRechecked({ store }: Context): Promise<boolean> {
  return (await store.state.get<number>(RELEASE_RULES.name)) === RELEASE_RULES.version;
}

/**
 * Holds a store's unreviewed lessons against today's rules, once, and returns how many went back to review. What is
 * out of use is only flagged, so that neither a renewal nor a rollback brings it back unread.
 */
export function recheckReleases(outer: Context, doubt: Doubt): Promise<number> {
  return atGate(outer, async (context) => {
    if (await isRechecked(context)) return 0;
    const { lessons, state } = context.store;
    let recalled = 0;
    for (const lesson of await lessons.list({
      status: ["candidate", "canary", "active", "expired", "superseded"],
    })) {
      if (lesson.origin !== "rule") continue;
      const [harm, weakness] = [await harmCheck(context, lesson), await doubt(context, lesson)];
      if (!(harm || weakness) || (await wasApproved(context, lesson))) continue;
      const doubted = weakness ? withFlag(lesson, "weak_evidence", weakness) : lesson;
      await holdBack(context, harm ? withFlag(doubted, "harm", harm.message, harm.quote) : doubted);
      recalled += Number(isReleased(lesson));
    }
    await state.set(RELEASE_RULES.name, RELEASE_RULES.version);
    return recalled;
  });
}

/** The flag `rechecked` stays until a maintainer releases the version, whatever a learner makes of it meanwhile. */
function holdBack(context: Context, lesson: StoredLesson): Promise<StoredLesson> {
  const flagged = lesson.release_id === null ? lesson : withFlag(lesson, "rechecked", RECALLED);
  return isReleased(lesson)
    ? requeue(context, { ...withoutFlags(flagged, "ready", "undecided"), proven: false }, RECALLED)
    : takeStep(context, "lesson_flagged", flagged, { flag: "rechecked" });
}
