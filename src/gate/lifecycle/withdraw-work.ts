import type { Context } from "../../core/context.ts";
import { learnerVersion } from "../../core/records/lesson-content.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { atGate } from "./at-gate.ts";
import { flagLostEvidence } from "./flag-lost-evidence.ts";
import { rollBack, withdraw } from "./transitions.ts";

export interface Withdrawn {
  facts: number;
  lessons: StoredLesson[];
}

/**
 * Takes back all that one version of a learner or an extractor wrote: its facts, its lessons in use, and its drafts.
 * What its lessons replaced comes back. Its drafts expire, since a rejection would keep others from drafting them.
 */
export function withdrawWorkOf(
  outer: Context,
  version: string,
  reason: string | undefined,
): Promise<Withdrawn> {
  return atGate(outer, async (context) => {
    const { store } = context;
    const factIds = await store.extractions.dropClaims(version);
    const { visible: facts } = await store.extractions.countFacts(version);
    await store.memories.setState(factIds, "retracted");
    const builtOn = await store.derivations.derivedFrom(factIds);
    await flagLostEvidence(
      context,
      builtOn.map(({ derived_id }) => derived_id),
      builtOn.map(({ source_id }) => source_id),
    );

    const why = `${version} was rolled back${reason === undefined ? "" : `: ${reason}`}`;
    const lessons: StoredLesson[] = [];
    // Rolling a version back reinstates the one before it, which may be this learner's too.
    for (let due = await standingWorkOf(context, version); due.length > 0; ) {
      for (const lesson of due)
        lessons.push(
          await (isReleased(lesson)
            ? rollBack(context, lesson, why)
            : withdraw(context, lesson, "expired", why)),
        );
      due = await standingWorkOf(context, version);
    }
    return { facts, lessons };
  });
}

async function standingWorkOf({ store }: Context, version: string): Promise<StoredLesson[]> {
  const standing = await store.lessons.list({ status: [...RELEASED, "candidate"] });
  return standing.filter(({ learner }) => learner !== null && learnerVersion(learner) === version);
}
