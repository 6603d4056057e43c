import { z } from "zod";
import { originSchema } from "./memory.ts";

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
