import { z } from "zod";
import { expireDue, findLesson, rankCandidates, reviewCardSchema, reviewCards } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { referenceFields, referenceTo } from "../gate/lesson-fields.ts";
import { renderLesson } from "../gate/render-lesson.ts";
import { defineOperation } from "../operation.ts";

export const reviewCard = defineOperation({
  name: "review_card",
  summary: "Read one lesson as a reviewer needs it: what changed, its failure and fix, and where it fires.",
  role: "maintainer",
  input: z.strictObject(referenceFields),
  output: reviewCardSchema,

  async handle(context, input) {
    await expireDue(context);
    const reference = await referenceTo(context, input);
    const lesson = await findLesson(context, reference, ["candidate"]);
    const [card] = await reviewCards(context, rankCandidates([lesson]), reference.project_id);
    if (!card) throw new Error("Ranking one lesson must give one group.");
    return card;
  },

  render: ({ lesson, diff }) => [renderLesson(lesson), ...(diff ? [frame("the diff", diff)] : [])].join("\n"),
});
