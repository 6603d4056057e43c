import { z } from "zod";
import { ownerSchema } from "./owner.ts";

export const MEMORY_KINDS = ["episode", "fact", "open_item", "summary"] as const;

/** Who worded a record: a person, a tool's output, a model, or Hardwon's own rules. */
export const originSchema = z.enum(["person", "tool", "model", "rule"]);
export type Origin = z.infer<typeof originSchema>;

export const memorySchema = z.object({
  id: z.string(),
  kind: z.enum(MEMORY_KINDS),
  text: z.string(),
  observation_date: z.string().describe("When it happened or was said"),
  observation_date_assumed: z.boolean(),
  recorded_at: z.string().describe("When it was written to the store"),
  origin: originSchema,
  role: z.string().nullable().describe("The message's role, such as user, assistant or tool"),
  speaker: z.string().nullable().describe("The name of whoever said it"),
  source: z.string().nullable(),
  metadata: z.record(z.string(), z.unknown()),
  outdated: z.boolean().describe("Newer statements have replaced all that it says"),
  outdated_parts: z
    .array(z.string())
    .optional()
    .describe("The clauses that were replaced, where the rest holds"),
  ...ownerSchema.shape,
});

export type Memory = z.infer<typeof memorySchema>;
export type MemoryKind = Memory["kind"];

export const userStatementSchema = memorySchema
  .pick({ observation_date: true, origin: true, source: true, session_id: true })
  .extend({
    text: z.string().describe("Their own sentence, with … for a part that was replaced"),
    memory_id: z.string().describe("The message that it is from"),
  });
export type UserStatement = z.infer<typeof userStatementSchema>;

/** The four parts of the evidence add up, and each factor multiplies their sum. */
export const scoreExplanationSchema = z.object({
  matched: z.array(z.string()).describe("The query's terms and dates that it has"),
  words: z.number().describe("The share of the query that those come to"),
  context: z.number().describe("Added by the turns around it"),
  conversation: z.number().describe("Added by its whole conversation"),
  meaning: z.number().describe("Added by the embedder"),
  factors: z.record(z.string(), z.number()),
  reranker: z.number().optional(),
});
export type ScoreExplanation = z.infer<typeof scoreExplanationSchema>;

/** Only `visible` memories are recalled. A quarantined one failed screening; a retracted one was withdrawn, and a superseded one was revised. */
export type MemoryState = "visible" | "quarantined" | "retracted" | "superseded";

export const rejectedApproachSchema = z.object({ approach: z.string(), reason: z.string() });

/** Why some code was changed. A recorded change is also the memory of the same `id`. */
export const codeChangeSchema = z.object({
  id: z.string(),
  source: z
    .enum(["recorded", "git"])
    .describe("git when nobody recorded it, and `intent` is only a commit message"),
  origin: originSchema,
  observation_date: z.string(),
  files: z.array(z.string()),
  symbols: z.array(z.string()),
  intent: z.string(),
  constraints: z.array(z.string()),
  impact: z.array(z.string()),
  rejected: z.array(rejectedApproachSchema),
  commit: z.string().nullable(),
  reverts: z.string().nullable().describe("The id of the change that it undoes"),
});

export type CodeChange = z.infer<typeof codeChangeSchema>;
export type CodeChangeDetails = Omit<CodeChange, "id" | "source" | "origin" | "observation_date">;

/** Set in the metadata of a user's message that came through a model's tool, and not from the application. */
export const TOLD_BY_MODEL = "told_by_model";
