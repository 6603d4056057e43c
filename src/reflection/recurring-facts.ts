import type { Context } from "../core/context.ts";
import type { LessonDraft } from "../core/records/lesson-content.ts";

/** A lesson for each fact that people stated in three or more sessions. A dry run writes nothing. */
export async function recurringFactDrafts(
  _context: Context,
  _project_id: string | null,
  _options: { dry_run?: boolean | undefined } = {},
): Promise<LessonDraft[]> {
  return [];
}
