import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

/** Runs `work` atomically, with no other process changing a lesson meanwhile. */
export function atGate<T>(context: Context, work: (context: Context) => Promise<T>): Promise<T> {
  return inTransaction(context, async (inner) => {
    await inner.store.lock("lessons");
    return work(inner);
  });
}

/** Writes a step to the audit log, bound to the version and content that it was taken on. */
export function logStep(
  { store, now }: Context,
  action: string,
  { id, version, content_hash, status }: StoredLesson,
  details: Record<string, unknown> = {},
): Promise<void> {
  return store.audit.append({
    at: now().toISOString(),
    action,
    subject_id: id,
    payload: { version, content_hash, status, ...details },
  });
}

/** Stores a version's new standing together with the audit event that explains it. */
export async function takeStep(
  context: Context,
  action: string,
  lesson: StoredLesson,
  details: Record<string, unknown> = {},
): Promise<StoredLesson> {
  await context.store.lessons.update(lesson);
  await logStep(context, action, lesson, details);
  return lesson;
}
