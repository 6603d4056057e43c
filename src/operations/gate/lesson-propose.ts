import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { LESSON_KINDS } from "../../core/records/lesson-content.ts";
import { submit } from "../../gate/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { lessonFields, lifetimeOf, projectOf, referenceTo } from "./lesson-fields.ts";
import { renderLesson } from "./render-lesson.ts";

export const lessonPropose = defineOperation({
  name: "lesson_propose",
  summary:
    "Propose a lesson of any kind. It is checked, and waits for a maintainer before any agent sees it.",
  role: "agent",
  input: z.strictObject({
    kind: z.enum(LESSON_KINDS),
    title: lessonFields.title,
    body: lessonFields.body.describe("Its text: a SKILL.md for a skill, a unified diff for a patch"),
    preconditions: lessonFields.preconditions.optional().describe("Required for all but a fact or a rule"),
    symptom: lessonFields.symptom.optional(),
    steps: lessonFields.steps.optional(),
    evidence: lessonFields.evidence.optional(),
    lifetime_days: lessonFields.lifetime_days.optional(),
    id: identifier.optional().describe("Propose a new version of this lesson"),
    ...ownerFields,
  }),
  output: lessonSchema,
  command: { words: "propose", positional: ["kind", "title", "body"] },
  masksItself: true,

  async handle(context, input) {
    const { id, kind, title, body, preconditions, symptom, steps, evidence, project } = input;
    return submit(context, {
      content: {
        kind,
        title,
        body,
        preconditions,
        symptom,
        steps,
        lifetime_ms: lifetimeOf(input.lifetime_days),
      },
      evidence,
      edits: id === undefined ? undefined : await referenceTo(context, { id, project }),
      projectId: projectOf(context, input),
    });
  },

  render: renderLesson,
});
