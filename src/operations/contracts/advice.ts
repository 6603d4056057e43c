import { z } from "zod";
import { explainClause } from "../../conditions/index.ts";
import { DEFAULT_LIMIT, ITEM_KINDS, OCCASIONS } from "../../core/records/delivery.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import type { Outcome } from "../../core/records/exposure.ts";
import { LESSON_STATUSES, type LessonStatus, lessonSchema } from "../../core/records/lesson.ts";
import { LESSON_KINDS } from "../../core/records/lesson-content.ts";
import { count, percent } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, placeFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderAdvice } from "./render-lesson.ts";

export const MEANINGS = {
  succeeded: "succeeded",
  deviated: "deviated",
  failed: "deviated",
  rolled_back: "deviated",
  reverted: "deviated",
  outage: "outage",
  unknown: "outage",
} as const satisfies Record<string, Outcome>;

export type Reported = keyof typeof MEANINGS;

export const reportedOutcome = z
  .enum(Object.keys(MEANINGS) as [Reported])
  .describe("outage: it failed for a reason that has nothing to do with the lesson");

export const standingSchema = z.object({
  id: z.string(),
  version: z.number(),
  status: z.enum(LESSON_STATUSES),
  uses: z.number(),
  success_rate: z.number().nullable(),
  should_demote: z.boolean(),
});

export const actionCheck = defineOperation({
  name: "action_check",
  summary: "Check a tool call that is about to run against the lessons that apply here.",
  role: "reader",
  input: z.strictObject({
    tool: identifier.describe('"shell" for a command'),
    input: z.unknown().describe("The call's input, such as { command }"),
    confirm: z.record(z.string(), z.boolean()).optional().describe("Answers to conditions written in prose"),
    ...ownerFields,
    ...placeFields,
  }),
  output: z.object({
    cautions: z.array(
      z.object({
        id: z.string(),
        title: z.string(),
        advice: z.string().describe("Why, and what to do instead"),
        text: z.string().describe("The whole lesson, in the words that a hook gives"),
      }),
    ),
    receipt: z.string().optional().describe("For outcome_report, when a lesson was involved"),
  }),
  command: { words: "action", positional: ["tool", "input"] },

  render: ({ cautions }) =>
    cautions.map(({ id, text }) => frame(`lesson ${id}`, text)).join("\n") ||
    "No lesson speaks against this call.",
});

export const outcomeReport = defineOperation({
  name: "outcome_report",
  summary:
    "Say how a task ended, by the receipt that playbook_recall gave or by its session. Report also when no lesson applied.",
  role: "agent",
  input: z.strictObject({
    receipt: identifier.optional(),
    session_id: identifier.optional(),
    outcome: reportedOutcome,
    followed: z
      .union([z.boolean(), z.array(identifier)])
      .optional()
      .describe("Whether the lessons shown were followed (default true), or the ids of those that were"),
    steps: z.int().min(0).max(1_000_000).optional().describe("How many steps the task took"),
    note: wording.max(2000).optional(),
    project: projectFields.project.describe("Not needed: the receipt or session says"),
  }),
  output: z.object({
    lessons: z.array(standingSchema.extend({ exposed: z.boolean(), counted: z.boolean() })),
  }),
  command: { words: "outcome", positional: ["outcome", "receipt"] },

  render: ({ lessons }) => lessons.map(renderStanding).join("\n") || "Noted. No lesson was involved.",
});

export const blockSchema = z.object({
  id: z.string(),
  title: z.string(),
  part: z.enum(["must", "must_not"]),
  condition: z.string(),
  actual: environmentSchema.valueType,
  reason: z.enum(["unmet", "excluded", "unknown", "withheld"]),
});

export const itemSchema = z.object({ kind: z.enum(ITEM_KINDS), id: identifier, version: z.int().optional() });

const offerSchema = z.object({
  lesson_id: identifier,
  version: z.int(),
  release_id: identifier,
  arm: z.enum(["shown", "held_out", "explored", "unoffered"]),
  randomised: z.boolean(),
});

/** Guidance without its words. */
export const guidanceFields = {
  occasion: z.enum(OCCASIONS),
  items: z.array(itemSchema),
  omitted: z.int().min(0),
  offers: z.array(offerSchema),
  query: z.string(),
  blocked: z.array(identifier),
  held_out: z.array(identifier).optional(),
  environment: environmentSchema,
};

const ids = z.array(identifier);

const noteSchema = z.discriminatedUnion("type", [
  z.strictObject({ type: z.literal("said"), at: z.string(), text: z.string() }),
  z.strictObject({
    type: z.literal("call"),
    at: z.string(),
    call: z.string(),
    error: z.string().nullable(),
    worked: z.array(z.string()),
  }),
]);

const listenerSchema = z.strictObject({
  told: z.array(z.strictObject({ occasion: z.enum(OCCASIONS), ids })),
  earlier: ids.optional(),
  cautioned: ids.optional(),
  notes: z.array(noteSchema).optional(),
  cautions_late: z.boolean().optional(),
  unbriefed: z.boolean().optional(),
  briefing_tokens: z.int().min(1).optional(),
  files: z.array(z.string()).optional(),
});

export const advise = defineOperation({
  name: "advise",
  summary:
    "Get what a hook would tell an agent at this moment of its session: at its start, for a prompt, or before or after a tool call.",
  role: "reader",
  input: z.strictObject({
    moment: z.enum(["start", "prompt", "before_call", "after_call"]),
    prompt: z.string().optional().describe("Required for a prompt"),
    tool: z.string().min(1).optional().describe('Required for a call. "shell" for a command'),
    input: z.unknown().optional().describe("The call's input, such as { command }"),
    output: z.string().default("").describe("What the call printed"),
    ok: z
      .boolean()
      .default(true)
      .describe("Whether the call reported success. An error in its output still counts"),
    max_tokens: z.int().min(1).optional().describe("The most that text may take. A denial is given whole"),
    dry_run: z.boolean().default(false).describe("Record nothing"),
    holdout: z
      .boolean()
      .default(true)
      .describe("False, in a dry run, answers as for a session that no trial keeps anything from"),
    listener: listenerSchema
      .optional()
      .describe("For Hardwon's own hooks and sessions, which keep track of what was said themselves"),
    ...ownerFields,
    ...placeFields,
    session_id: identifier,
  }),
  output: z.object({
    text: z.string().describe("For the agent's context. Empty when there is nothing to say"),
    denied: z.boolean().describe("An enforced lesson forbids the call, so don't run it"),
    items: z.array(
      z.object({
        kind: z.enum([...LESSON_KINDS, "precedent", "know_how", "recap", "memory"]),
        id: z.string(),
        sessions: z.array(z.string()).describe("The sessions that it came from"),
      }),
    ),
    blocked_by: z.array(blockSchema).describe("One entry for each condition that blocks a lesson"),
    receipt: z.string().nullable().describe("For outcome_report. null when there is nothing to report on"),
    guidance: z
      .array(z.object({ ...guidanceFields, text: z.string() }))
      .optional()
      .describe("What a listener is to record"),
  }),
  command: { words: "advise", positional: ["moment"] },

  render: ({ text }) => text || "There is nothing to say.",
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

export function renderStanding(standing: {
  id: string;
  status: LessonStatus;
  uses: number;
  success_rate: number | null;
}): string {
  const { id, status, uses, success_rate } = standing;
  const rate = success_rate === null ? "" : `, of which ${percent(success_rate)} succeeded`;
  return `${id} is ${status}: ${count(uses, "use")}${rate}.`;
}
