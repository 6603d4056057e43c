import { z } from "zod";
import { DEFAULT_LIMIT, matchQuery } from "../../advice/index.ts";
import { explainClause } from "../../conditions/index.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import { advise, nextStep, presentLesson, withoutSourceQuotes } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields, placeFields, wording } from "../fields.ts";
import { renderAdvice } from "../gate/render-lesson.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

const MOST_BLOCKED = 10;

const blockSchema = z.object({
  id: z.string(),
  title: z.string(),
  part: z.enum(["must", "must_not"]),
  condition: z.string(),
  actual: environmentSchema.valueType,
  reason: z.enum(["unmet", "excluded", "unknown", "withheld"]),
});

export const playbookRecall = defineOperation({
  name: "playbook_recall",
  summary: "Get the lessons that apply here to a task or an error, and the reason why related ones don't.",
  role: "reader",
  input: z.strictObject({
    query: wording.describe("A task, or an error's text"),
    confirm: z.record(z.string(), z.boolean()).optional().describe("Answers to conditions written in prose"),
    limit: z.int().min(1).default(DEFAULT_LIMIT),
    ...ownerFields,
    ...placeFields,
  }),
  output: z.object({
    applicable: z.array(lessonSchema),
    blocked_by: z.array(blockSchema).describe("One entry for each condition that blocks a lesson"),
    pending: z.array(z.object({ id: z.string(), title: z.string(), next_step: z.string() })),
    receipt: z.string().describe("For outcome_report"),
  }),
  command: { words: "playbook recall", positional: ["query"] },

  async handle(context, { query, confirm, limit, ...whereabouts }) {
    // The request is recorded, and must be filed under a project that can later be erased.
    const { owner, environment } = await locate(context, whereabouts, "write");
    const score = (lesson: Parameters<typeof matchQuery>[0]): number => matchQuery(lesson, query);
    const advice = await advise(context, { kind: "query", query, score, owner, environment, confirm, limit });
    const blocked = advice.blocked.slice(0, Math.max(limit, MOST_BLOCKED));
    if (blocked.length < advice.blocked.length) {
      const message = `${advice.blocked.length - blocked.length} more lessons match less well and are blocked too.`;
      context.warn({ code: "blocked_omitted", message });
    }
    return {
      applicable: advice.offered.map((lesson) => withoutSourceQuotes(presentLesson(context, lesson))),
      blocked_by: blocked.flatMap(({ lesson: { id, title }, obstacles }) =>
        obstacles.map((each) => ({ id, title, ...each })),
      ),
      pending: advice.pending.map((lesson) => ({
        id: lesson.id,
        title: lesson.title,
        next_step: nextStep(lesson, context.policy),
      })),
      receipt: `${advice.receipt}`,
    };
  },

  render({ applicable, blocked_by, pending, receipt }) {
    const waiting = pending.map(({ id, title }) => `${id} ${title}`);
    return [
      ...(applicable.length === 0 ? ["No lesson applies."] : applicable.map(renderAdvice)),
      ...(blocked_by.length > 0 ? [frame("lessons that don't apply here", renderBlocks(blocked_by))] : []),
      ...(waiting.length > 0 ? [frame("unreviewed lessons, not to be followed", waiting.join("\n"))] : []),
      `Receipt for outcome_report: ${receipt}`,
    ].join("\n");
  },
});

function renderBlocks(blocks: z.infer<typeof blockSchema>[]): string {
  return blocks
    .flatMap((block, index) => [
      ...(blocks[index - 1]?.id === block.id ? [] : [`${block.id} ${block.title}`]),
      block.reason === "withheld"
        ? `  is withheld: it deviated ${block.actual} times in this session, so try another way`
        : `  ${explainClause(block)}`,
    ])
    .join("\n");
}
