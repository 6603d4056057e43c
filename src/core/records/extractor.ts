import { z } from "zod";

const extractorEvaluationSchema = z.object({
  verdict: z.enum(["passed", "failed"]),
  dataset_hash: z.string(),
  judge: z.string(),
  covered: z.number().describe("Expected facts that it found"),
  total: z.number(),
  misfires: z.number().describe("Facts that it made up, or drew from text that states none"),
  findings: z.array(z.string()),
});

/** A model and a prompt, as the gate knows them. */
export const extractorSchema = z.object({
  version: z.string().describe("A digest of the model's name and the prompt"),
  model: z.string(),
  status: z.enum(["candidate", "canary", "active", "superseded", "rolled_back"]),
  evaluation: extractorEvaluationSchema.nullable(),
  canary_share: z.number().nullable().describe("The share of writes that it takes as a canary"),
  replaces: z.string().nullable().describe("The version that returns if it is rolled back"),
  created_at: z.string(),
});

export type Extractor = z.infer<typeof extractorSchema>;
export type ExtractorEvaluation = z.infer<typeof extractorEvaluationSchema>;
