import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { count } from "../../core/wording.ts";
import {
  expireDue,
  presentLesson,
  RELEASED,
  type ReviewCard,
  rankCandidates,
  reviewCardSchema,
  reviewCards,
} from "../../gate/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderLessonLine } from "./render-lesson.ts";

export const reviewQueue = defineOperation({
  name: "review_queue",
  summary:
    "List what waits for a maintainer: candidates, with near-duplicates grouped and the most pressing first.",
  role: "maintainer",
  input: z.strictObject({
    limit: z.int().min(1).max(500).default(20).describe("Groups to return"),
    offset: z.int().min(0).default(0),
    ...projectFields,
  }),
  output: z.object({
    groups: z.array(reviewCardSchema),
    total_groups: z.number(),
    pending: z.number().describe("Candidates in all groups"),
    flagged: z.array(lessonSchema).describe("Released lessons that need a re-check or a decision"),
  }),
  command: { words: "queue" },

  async handle(context, { limit, offset, ...whereabouts }) {
    await expireDue(context);
    const { lessons } = context.store;
    const project_id = (await locate(context, whereabouts, "read")).project?.id;
    const candidates = (await lessons.list({ project_id, status: "candidate" })).filter(
      // A shared candidate's card quotes other projects' runs, and a limited token can't decide on it anyway.
      (candidate) => candidate.project_id !== null || !context.actor.projects,
    );
    const ranked = rankCandidates(candidates);
    const groups = await reviewCards(context, ranked.slice(offset, offset + limit), project_id);
    const flagged = await lessons.list({ project_id, status: RELEASED, flagged: true });
    return {
      groups,
      total_groups: ranked.length,
      pending: candidates.length,
      flagged: flagged.map((lesson) => presentLesson(context, lesson)),
    };
  },

  render({ groups, total_groups, pending, flagged }) {
    if (pending + flagged.length === 0) return "Nothing waits for review.";
    const shown = groups.length < total_groups ? `; ${groups.length} shown` : "";
    return [
      `${count(pending, "candidate")} in ${count(total_groups, "group")}${shown}.`,
      ...groups.map(renderGroup),
      ...flagged.map(
        (lesson) => `${renderLessonLine(lesson)}\n  ${lesson.flags.map((flag) => flag.message).join(" ")}`,
      ),
    ].join("\n");
  },
});

function renderGroup({ lesson, recurrence, risk, similar, approvable }: ReviewCard): string {
  const notes = [
    `seen ${count(recurrence, "time")}`,
    `${risk} risk`,
    ...(similar.length > 0 ? [`${similar.length} similar`] : []),
    ...(approvable ? [] : ["failed a check"]),
  ];
  return `${renderLessonLine(lesson)}\n  ${notes.join(", ")}`;
}
