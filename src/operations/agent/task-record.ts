import { z } from "zod";
import { atMost } from "../../core/actor.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import { reflectionSchema, taskFailureSchema } from "../../core/records/task.ts";
import {
  creditStrategies,
  findLesson,
  presentLesson,
  presentToReader,
  recordAttempt,
} from "../../gate/index.ts";
import { learnFromFailure, learnFromSuccess } from "../../learn/index.ts";
import { frame } from "../../screening/index.ts";
import { identifier } from "../fields.ts";
import { renderLessonLine } from "../gate/render-lesson.ts";
import { defineOperation } from "../operation.ts";
import { locateTask, taskFields } from "./locate-task.ts";

export const taskRecord = defineOperation({
  name: "task_record",
  summary:
    "For the agent loop only: store what an attempt at a task really did, credit its strategies, and learn from it. The outcome counts as verified.",
  role: "agent",
  input: z.strictObject({
    ...taskFields,
    failure: taskFailureSchema.optional().describe("Left out for a success"),
    followed: z.array(identifier).default([]).describe("The lessons whose strategies were applied"),
    reflection: reflectionSchema.optional().describe("A strategy of your own, for a maintainer to review"),
    own_strategies: z.array(identifier).default([]).describe("Further strategies that a model may choose"),
    pause_ms: taskFailureSchema.shape.retry_after_ms.describe("How long a first pause lasts"),
  }),
  output: z.object({
    learned: z.array(lessonSchema).describe("A failure's strategies, or a recovery's new playbooks"),
    followed: z.array(lessonSchema),
  }),

  async handle(given, input) {
    const context = { ...given, actor: atMost(given.actor, "agent") };
    const { failure, reflection, own_strategies, pause_ms } = input;
    const { owner, ...occasion } = await locateTask(context, input, "write");
    const source = await recordAttempt(context, occasion, failure, { ...owner, project: occasion.project });
    const followed = await creditStrategies(context, occasion, {
      ...owner,
      failure,
      followed: input.followed,
    });
    const learned = failure
      ? await learnFromFailure(context, occasion, { failure, source, reflection, own_strategies, pause_ms })
      : await learnFromSuccess(context, occasion, followed, { source, user_id: owner.user_id });

    // What a configured model advised must not reach an agent before a maintainer has read it.
    const readable = learned.map(async (lesson) =>
      lesson.origin === "rule" || (reflection && lesson.status !== "rejected")
        ? lesson
        : presentToReader(context, await findLesson(context, { id: lesson.id, version: lesson.version })),
    );
    return {
      learned: await Promise.all(readable),
      followed: followed.map((lesson) => presentLesson(context, lesson)),
    };
  },

  render: ({ learned }) =>
    learned.length === 0 ? "Recorded." : frame("learned", learned.map(renderLessonLine).join("\n")),
});
