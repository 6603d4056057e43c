import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { chooseStrategies, presentLesson } from "../../gate/index.ts";
import { renderAdvice } from "../gate/render-lesson.ts";
import { defineOperation } from "../operation.ts";
import { locateTask, taskFields } from "./locate-task.ts";

export const taskPlan = defineOperation({
  name: "task_plan",
  summary: "For the agent loop: the released strategies for a task, newest first. It records nothing.",
  role: "reader",
  input: z.strictObject(taskFields),
  output: z.object({ lessons: z.array(lessonSchema) }),

  async handle(context, input) {
    const chosen = await chooseStrategies(context, await locateTask(context, input, "read"));
    const shown = chosen.filter(({ offer }) => offer.arm === "shown");
    return { lessons: shown.map(({ lesson }) => presentLesson(context, lesson)) };
  },

  render: ({ lessons }) => lessons.map(renderAdvice).join("\n") || "No strategy applies to this task.",
});
