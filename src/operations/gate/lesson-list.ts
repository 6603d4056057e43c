import { z } from "zod";
import { describeContent } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import type { LessonFilter } from "../../core/ports/lesson-records.ts";
import { LESSON_STATUSES, type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import { LESSON_KINDS } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { count } from "../../core/wording.ts";
import { expireDue, presentToReader } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderLessonLine } from "./render-lesson.ts";

const MOST_LINES = 100;
const MOST_WORDS_SENT = 8;

export const lessonList = defineOperation({
  name: "lesson_list",
  summary: "List a project's lessons and the shared ones, oldest first. With no project, list them all.",
  role: "reader",
  input: z.strictObject({
    status: z
      .enum(LESSON_STATUSES)
      .optional()
      .describe("Every version in this status. Default: each lesson's newest"),
    kind: z.enum(LESSON_KINDS).optional(),
    query: z.string().max(1000).optional().describe("Only lessons that contain each of these words"),
    newest_first: z.boolean().optional(),
    limit: z.int().min(1).optional(),
    offset: z.int().min(0).optional(),
    ...projectFields,
  }),
  output: z.object({
    lessons: z.array(lessonSchema),
    total: z.number(),
    waiting: z.number().describe("Candidates that wait for review"),
  }),
  command: { words: "lessons" },

  async handle(context, { status, kind, query, limit = Infinity, offset = 0, newest_first, ...whereabouts }) {
    await expireDue(context);
    const project_id = (await locate(context, whereabouts, "read")).project?.id;
    const filter = { project_id, status, kind };
    const shelf = query?.trim() ? await searched(context, filter, query) : await stored(context, filter);
    const { total } = shelf;
    const size = Math.max(0, Math.min(limit, total - offset));
    const page = size === 0 ? [] : await shelf.read(newest_first ? total - offset - size : offset, size);
    return {
      lessons: newest_first ? page.toReversed() : page,
      total,
      waiting: await context.store.lessons.count({ project_id, status: "candidate" }),
    };
  },

  render({ lessons, total, waiting }) {
    const lines = lessons.slice(0, MOST_LINES).map(renderLessonLine);
    return [
      lines.length === 0 ? "No lessons." : frame("the list of lessons", lines.join("\n")),
      ...(lines.length < total ? [`That is ${lines.length} of ${total}. Pass offset for others.`] : []),
      ...(waiting > 0
        ? [`${count(waiting, "candidate waits", "candidates wait")} for review: hardwon review`]
        : []),
    ].join("\n");
  },
});

/** Lessons in a row, oldest first. */
interface Shelf {
  total: number;
  read(offset: number, limit: number): Promise<Lesson[]>;
}

async function stored(context: Context, filter: LessonFilter): Promise<Shelf> {
  const { lessons } = context.store;
  return {
    total: await lessons.count(filter),
    read: async (offset, limit) =>
      (await lessons.list({ ...filter, offset, limit })).map((lesson) => presentToReader(context, lesson)),
  };
}

/** It searches what this caller may read, so that a search can't spell out what a lesson withholds. */
async function searched(context: Context, filter: LessonFilter, query: string): Promise<Shelf> {
  const words = query.toLowerCase().split(/\s+/);
  const matches = (lesson: Lesson | StoredLesson): boolean => {
    const text = `${lesson.id}\n${describeContent(lesson)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  // The store leaves out most lessons by the query's plain words, which JSON holds as they are.
  const containing = query
    .toLowerCase()
    .match(/[a-z][a-z0-9]+/g)
    ?.slice(0, MOST_WORDS_SENT);
  // Presenting costs more than matching, so only the lessons that match in full are presented.
  const found = (await context.store.lessons.list({ ...filter, containing }))
    .filter(matches)
    .map((lesson) => presentToReader(context, lesson))
    .filter(matches);
  return { total: found.length, read: async (offset, limit) => found.slice(offset, offset + limit) };
}
