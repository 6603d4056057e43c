import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { share } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { lessonFields, referenceFields, referenceTo } from "./lesson-fields.ts";
import { renderLesson } from "./render-lesson.ts";

export const lessonShare = defineOperation({
  name: "lesson_share",
  summary:
    "Propose a project's lesson for every project. Only its conditions will limit it, and it waits for approval.",
  role: "maintainer",
  input: z.strictObject({
    ...referenceFields,
    preconditions: lessonFields.preconditions
      .optional()
      .describe("Default: its own, less those on the project"),
  }),
  output: lessonSchema,
  command: { words: "share", positional: ["id"] },
  masksItself: true,
  handle: async (context, { preconditions, ...input }) =>
    share(context, await referenceTo(context, input), preconditions),
  render: renderLesson,
});
