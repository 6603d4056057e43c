import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { findLesson, submit } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { contentHash, lessonFields, lifetimeOf, referenceFields, referenceTo } from "./lesson-fields.ts";
import { renderLesson } from "./render-lesson.ts";

export const lessonEdit = defineOperation({
  name: "lesson_edit",
  summary:
    "Change some of a lesson's fields, starting from its newest version. The result is checked, and waits as a new candidate.",
  role: "maintainer",
  input: z.strictObject({
    ...referenceFields,
    content_hash: contentHash,
    ...z.object(lessonFields).partial().shape,
  }),
  output: lessonSchema,
  command: { words: "edit", positional: ["id"] },
  masksItself: true,

  async handle(context, { id, version, content_hash, project, evidence, lifetime_days, ...changes }) {
    const reference = await referenceTo(context, { id, version, content_hash, project });
    const base = await findLesson(context, reference, ["candidate", "canary", "active"]);
    return submit(context, {
      content: { ...changes, lifetime_ms: lifetimeOf(lifetime_days) },
      evidence,
      edits: { id: base.id, version: base.version },
      projectId: async () => base.project_id,
    });
  },

  render: renderLesson,
});
