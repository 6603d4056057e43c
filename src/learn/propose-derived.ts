import type { Context } from "../core/context.ts";
import { canonicalJson } from "../core/digest.ts";
import { contentOf, type LessonContent, type LessonDraft } from "../core/records/lesson-content.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { isDerived, type Proposal, propose } from "../gate/index.ts";

/** More evidence may change which example is the most usual. That alone is not worth a new version. */
export async function proposeDerived(context: Context, draft: LessonDraft): Promise<Proposal> {
  return propose(context, { ...draft, content: await standingWords(context, draft) });
}

/** The lesson as the rules last worded it, if that says the same as the draft. */
export async function standingWords(
  context: Context,
  { key, project_id, content }: LessonDraft,
): Promise<LessonContent> {
  const standing = key === undefined ? undefined : await lastDerived(context, project_id, key);
  return standing && substanceOf(standing) === substanceOf(content) ? contentOf(standing) : content;
}

export async function lastDerived(
  { store }: Context,
  project_id: string | null,
  key: string,
): Promise<StoredLesson | undefined> {
  const newest = await store.lessons.byKey(project_id, key);
  if (newest === undefined || isDerived(newest)) return newest;
  return (await store.lessons.versions(newest.id)).find(isDerived);
}

function substanceOf({ kind, trigger, preconditions }: LessonContent): string {
  return canonicalJson([kind, { ...trigger, tasks: [] }, preconditions?.must, preconditions?.must_not]);
}
