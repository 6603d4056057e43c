import type { Context } from "../../core/context.ts";
import { canonicalJson } from "../../core/digest.ts";
import type { Check } from "../../core/records/lesson.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { activate, enterCanary, rollBack } from "../lifecycle/transitions.ts";

const TREE_NOT_TRIED: Check = {
  verdict: "insufficient",
  findings: [
    { code: "not_tried", message: "The patch has not been applied and reverted in a repository yet." },
  ],
};

/**
 * Releases a stored version and reverts it, in a transaction that is thrown away. What a lesson answers depends
 * only on its released versions, so the check is that those come back exactly as they were.
 */
export function rollbackCheck(context: Context, lesson: StoredLesson): Promise<Check> {
  return context.store.rehearse(async (store) => {
    const stage = { ...context, store };
    const before = await releasedVersions(stage, lesson);
    const canary = await enterCanary(stage, "lesson_rehearsed", lesson);
    await rollBack(stage, await activate(stage, canary, { proven: false }));
    if ((await releasedVersions(stage, lesson)) === before) {
      return lesson.kind === "patch" ? TREE_NOT_TRIED : { verdict: "passed", findings: [] };
    }
    const message = "Releasing and reverting it did not bring back the versions that were in use.";
    return { verdict: "failed", findings: [{ code: "not_reversible", message }] };
  });
}

async function releasedVersions({ store }: Context, { id }: StoredLesson): Promise<string> {
  return canonicalJson((await store.lessons.versions(id)).filter(isReleased));
}
