import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";

export interface LessonReference {
  id: string;
  version?: number | undefined;
  content_hash?: string | undefined;
  /** When set, a lesson of another project is not found. */
  project_id?: string | undefined;
}

export type Versions = [StoredLesson, ...StoredLesson[]];

/** Every version of a lesson, newest first. */
export async function findVersions(
  { store }: Context,
  { id, project_id }: LessonReference,
): Promise<Versions> {
  const [newest, ...older] = await store.lessons.versions(id);
  if (newest && (project_id === undefined || [project_id, null].includes(newest.project_id)))
    return [newest, ...older];
  throw new HardwonError(
    "not_found",
    `There is no lesson ${id}${project_id === undefined ? "" : " in this project"}.`,
    "lesson_list shows the ids.",
  );
}

/** The version that a reference means: the newest of those that fit it and are in a `wanted` status, else the newest that fits. */
export async function findLesson(
  context: Context,
  reference: LessonReference,
  wanted: readonly LessonStatus[] = [],
): Promise<StoredLesson> {
  const { id, version, content_hash } = reference;
  const versions = await findVersions(context, reference);
  const numbered = versions.filter((lesson) => version === undefined || lesson.version === version);
  if (numbered.length === 0) {
    throw new HardwonError(
      "not_found",
      `${id} has no version ${version}.`,
      `Its newest is ${versions[0].version}.`,
    );
  }
  const fitting = numbered.filter(
    (lesson) => content_hash === undefined || lesson.content_hash === content_hash,
  );
  const found = fitting.find((lesson) => wanted.includes(lesson.status)) ?? fitting[0];
  if (found) return found;
  throw new HardwonError(
    "conflict",
    `The content_hash is stale: it is not that of ${id}${version === undefined ? "" : ` version ${version}`}.`,
    "Read the lesson again with lesson_get, and decide on what it says now.",
  );
}
