import { z } from "zod";
import { environmentSchema } from "../../core/records/environment.ts";
import { lessonSchema } from "../../core/records/lesson.ts";
import { verdictSchema } from "../../core/records/reports.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields, placeFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const diagnose = defineOperation({
  name: "diagnose",
  summary: "Say which layer is at fault when something that should have come back did not, and what to do.",
  role: "reader",
  input: z.strictObject({
    query: wording,
    expected: wording.describe("Text that should have come back"),
    ...ownerFields,
    ...placeFields,
  }),
  output: verdictSchema,
  command: { words: "diagnose", positional: ["query", "expected"] },

  render: ({ layer, reason, next_step }) =>
    `${layer === "none" ? "No layer failed." : `The ${layer} layer failed.`}\n${frame("diagnosis", reason)}\n${next_step}`,
});

export const clauseSchema = z.object({
  part: z.enum(["must", "must_not"]),
  condition: z.string(),
  key: z.string().nullable().describe("The fact that it tests. null for prose"),
  reason: z.enum(["unmet", "excluded", "unknown"]).optional().describe("Why it blocks, if it does"),
  explanation: z.string(),
});

const matchSchema = lessonSchema
  .pick({ id: true, version: true, kind: true, status: true, title: true })
  .extend({ clauses: z.array(clauseSchema) });

export const playbookPreview = defineOperation({
  name: "playbook_preview",
  summary:
    "See what playbook_recall would answer, clause by clause, without recording a request or an exposure.",
  role: "reader",
  input: z.strictObject({
    query: wording.describe("A task, or an error's text"),
    confirm: z.record(z.string(), z.boolean()).optional().describe("Answers to conditions written in prose"),
    limit: z.int().min(1).max(100).default(10).describe("For each of the three lists"),
    ...placeFields,
  }),
  output: z.object({
    applicable: z.array(
      matchSchema.extend({
        ...lessonSchema.pick({ steps: true, body: true }).shape,
        text: z.string().describe("The words that an agent would get"),
        cautions: z.array(z.string()).describe("Why it may no longer be right"),
        differences: z.array(z.string()).describe("From its typical environment"),
      }),
    ),
    blocked: z.array(matchSchema),
    pending: z.array(matchSchema),
    environment: environmentSchema.describe("The facts that it went by"),
  }),
  command: { words: "playbook preview", positional: ["query"] },

  render({ applicable, blocked, pending }) {
    const lines = Object.entries({ applies: applicable, blocked, unreviewed: pending }).flatMap(
      ([state, lessons]) =>
        lessons.flatMap(({ id, title, clauses }) => [
          `${state}: ${id} ${title}`,
          ...clauses.map(({ explanation }) => `  ${explanation}`),
        ]),
    );
    return lines.length === 0 ? "No lesson is about this." : frame("a preview", lines.join("\n"));
  },
});
