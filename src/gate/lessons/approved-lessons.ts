import type { Context } from "../../core/context.ts";
import type { AuditEvent } from "../../core/records/audit-event.ts";
import { LESSON_STATUSES, type Release } from "../../core/records/lesson.ts";
import { contentOf } from "../../core/records/lesson-content.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import type { AuditSpan } from "../decisions/subjects.ts";
import { portableId } from "../propose/import-lesson.ts";
import { isDerived } from "../rules/release-policy.ts";

const BY_A_MAINTAINER = ["lesson_approved", "lesson_restored", "lesson_confirmed"];

/** Whether a version is released and within its time limit. It reads the clock, and so needs no write. */
export function isServing({ now }: Context, lesson: StoredLesson): boolean {
  return isReleased(lesson) && (lesson.expires_at === null || lesson.expires_at > now().toISOString());
}

/**
 * The newest version in use that a maintainer approved, of each of the project's lessons and the shared ones.
 * An exported lesson is beyond the gate's reach, so one that released itself is only named, in `unreviewed`,
 * and one that is a user's is left out.
 */
export async function approvedLessons(
  context: Context,
  project_id: string | null,
): Promise<Release & { unreviewed: string[] }> {
  const versions = await context.store.seenBy(null).lessons.list({ project_id, status: LESSON_STATUSES });
  const serving = versions
    .filter((lesson) => isServing(context, lesson))
    .sort((a, b) => a.version - b.version);
  const approved = new Map<string, StoredLesson>();
  for (const lesson of serving) {
    if (await wasApproved(context, lesson)) approved.set(lesson.id, lesson);
  }

  const current = new Set([...approved.values()].map(({ content_hash }) => content_hash));
  const isRetired = (lesson: StoredLesson): boolean =>
    isServing(context, lesson)
      ? lesson.version < (approved.get(lesson.id)?.version ?? 0)
      : lesson.status !== "candidate" && (lesson.status !== "expired" || lesson.release_id !== null);
  return {
    lessons: [...approved.values()]
      .map((lesson) => ({ id: portableId(lesson), ...contentOf(lesson) }))
      .sort((a, b) => (a.id < b.id ? -1 : 1)),
    retired: versions
      .filter(isRetired)
      .map(({ content_hash }) => content_hash)
      .filter((hash) => !current.has(hash)),
    unreviewed: [...new Set(serving.map(({ id }) => id))].filter((id) => !approved.has(id)),
  };
}

/** Only what the rules derived can be released without a maintainer. */
export async function wasApproved({ store }: Context, lesson: StoredLesson): Promise<boolean> {
  if (!isDerived(lesson)) return true;
  const events = await store.audit.list({ subject_id: lesson.id });
  const undone = events.flatMap(({ payload }) => (payload?.undoes ? [payload.undoes as AuditSpan] : []));
  return events
    .filter(({ sequence }) => !undone.some(([first, last]) => first <= sequence && sequence <= last))
    .some((event) => event.payload?.content_hash === lesson.content_hash && isApproval(event));
}

/** A promotion by outcomes can't be forced, so only a maintainer's says whether it was. */
function isApproval({ action, payload }: AuditEvent): boolean {
  return BY_A_MAINTAINER.includes(action) || (action === "lesson_promoted" && payload?.forced !== undefined);
}
