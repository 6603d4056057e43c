import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { reflectionSchema, taskFailureSchema, taskViewSchema } from "../../core/records/task.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, placeFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderAdvice, renderLessonLine } from "./render-lesson.ts";

const taskFields = { task: taskViewSchema, ...ownerFields, ...placeFields, session_id: identifier };

export const taskPlan = defineOperation({
  name: "task_plan",
  summary: "For the agent loop: the released strategies for a task, newest first. It records nothing.",
  role: "reader",
  audience: "internal",
  input: z.strictObject(taskFields),
  output: z.object({ lessons: z.array(lessonSchema) }),

  render: ({ lessons }) => lessons.map(renderAdvice).join("\n") || "No strategy applies to this task.",
});

export const taskRecord = defineOperation({
  name: "task_record",
  summary:
    "For the agent loop only: store what an attempt at a task really did, credit its strategies, and learn from it.",
  role: "agent",
  audience: "internal",
  input: z.strictObject({
    ...taskFields,
    failure: taskFailureSchema.optional().describe("Left out for a success"),
    skipped_by: identifier.optional().describe("The lesson that held the task back, if it was not attempted"),
    followed: z.array(identifier).default([]).describe("The lessons whose strategies were applied"),
    reflection: reflectionSchema.optional().describe("A strategy of your own, for a maintainer to review"),
    own_strategies: z.array(identifier).default([]).describe("Further strategies that a model may choose"),
    pause_ms: taskFailureSchema.shape.retry_after_ms.describe("How long a first pause lasts"),
  }),
  output: z.object({
    learned: z.array(lessonSchema).describe("A failure's strategies, or a recovery's new playbooks"),
    followed: z.array(lessonSchema),
  }),

  render: ({ learned }) =>
    learned.length === 0 ? "Recorded." : frame("learned", learned.map(renderLessonLine).join("\n")),
});
