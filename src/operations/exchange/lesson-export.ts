import { z } from "zod";
import { describeContent } from "../../advice/index.ts";
import { lessonContentSchema } from "../../core/records/lesson-content.ts";
import { count } from "../../core/wording.ts";
import { approvedLessons } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const lessonExport = defineOperation({
  name: "lesson_export",
  summary:
    "Give the lessons in use that a maintainer approved, with their conditions, as lesson_import takes them.",
  role: "reader",
  input: z.strictObject(projectFields),
  output: z.object({
    lessons: z.array(z.object({ id: z.string(), ...lessonContentSchema.shape })),
    retired: z.array(z.string()).describe("The content hashes of versions that were replaced or withdrawn"),
  }),

  async handle(context, input) {
    const { project } = await locate(context, input, "read");
    const { unreviewed, ...release } = await approvedLessons(context, project?.id ?? null);
    if (unreviewed.length > 0) {
      context.warn({
        code: "not_approved",
        message: `Left out ${count(unreviewed.length, "lesson")} that no maintainer has reviewed. To include one, run hardwon confirm on it: ${unreviewed.join(", ")}.`,
      });
    }
    return release;
  },

  render: ({ lessons }) =>
    lessons.map((lesson) => frame(lesson.id, describeContent(lesson))).join("\n") || "No approved lessons.",
});
