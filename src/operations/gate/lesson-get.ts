import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { expireDue, findLesson, presentToReader } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { referenceFields, referenceTo } from "./lesson-fields.ts";
import { renderLesson } from "./render-lesson.ts";

export const lessonGet = defineOperation({
  name: "lesson_get",
  summary: "Read a lesson's newest version, or the one named, with its evidence, checks and next step.",
  role: "reader",
  input: z.strictObject(referenceFields),
  output: lessonSchema,
  command: { words: "lesson", positional: ["id"] },

  async handle(context, input) {
    await expireDue(context);
    return presentToReader(context, await findLesson(context, await referenceTo(context, input)));
  },

  render: renderLesson,
});
