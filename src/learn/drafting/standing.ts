import type { StoreReader } from "../../core/ports/store.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { Origin } from "../../core/records/memory.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

/** The version that was last drafted under a key, whatever has been edited or narrowed since. */
export async function standingVersion(
  { lessons }: StoreReader,
  project_id: string | null,
  key: string,
  origin: Origin,
): Promise<StoredLesson | undefined> {
  const isDrafted = (version: StoredLesson): boolean => version.origin === origin && !version.narrows;
  const newest = await lessons.byKey(project_id, key);
  return !newest || isDrafted(newest) ? newest : (await lessons.versions(newest.id)).find(isDrafted);
}

/** When a lesson speaks and where it applies. More evidence may change its most usual example, and leave these alone. */
export function reachOf({ kind, trigger, preconditions }: LessonContent): unknown {
  return [kind, { ...trigger, tasks: [] }, preconditions?.must, preconditions?.must_not];
}
