import { z } from "zod";
import { environmentSchema } from "./environment.ts";
import { checkSchema } from "./lesson.ts";

/** One moment to replay a lesson against. It is complete in itself, so a frozen dataset needs no other row. */
export const evaluationCaseSchema = z.object({
  expect: z.enum(["fire", "silent"]).describe("fire for a source case, silent for a counter-case"),
  query: z.string().optional().describe("The task or the error's text"),
  call: z.object({ tool: z.string(), input: z.unknown() }).optional(),
  environment: environmentSchema,
  session_id: z.string().optional(),
  memory_id: z.string().optional(),
});

export type EvaluationCase = z.infer<typeof evaluationCaseSchema>;

/** What one judge made of one version on one dataset. */
export const evaluationReportSchema = z.object({
  ...checkSchema.shape,
  dataset_hash: z.string(),
  judge: z.string().describe("The judge's name and version"),
  covered: z.number().describe("Source cases on which it fired"),
  total: z.number().describe("Source cases"),
  misfires: z.number().describe("Counter-cases on which it fired"),
  counter_cases: z.number(),
});

export type EvaluationReport = z.infer<typeof evaluationReportSchema>;
