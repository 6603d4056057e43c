import { z } from "zod";
import { LESSON_STATUSES, lessonSchema } from "../../core/records/lesson.ts";
import { LESSON_KINDS } from "../../core/records/lesson-content.ts";
import { count } from "../../core/wording.ts";
import { expireDue } from "../../evolution/expire-due.ts";
import { presentToReader } from "../../evolution/present-lesson.ts";
import { frame } from "../../screening/frame.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderLessonLine } from "./render-lesson.ts";

const MOST_LINES = 100;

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

  async handle(context, { status, kind, limit, offset, ...whereabouts }) {
    await expireDue(context);
    const project_id = (await locate(context, whereabouts, "read")).project?.id;
    const { lessons } = context.store;
    const page = await lessons.list({ project_id, status, kind, limit, offset });
    return {
      lessons: page.map((lesson) => presentToReader(context, lesson)),
      total: await lessons.count({ project_id, status, kind }),
      waiting: await lessons.count({ project_id, status: "candidate" }),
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
