import { z } from "zod";
import { MEMORY_KINDS, memorySchema } from "../../core/records/memory.ts";

export const kindsField = z.array(z.enum(MEMORY_KINDS)).min(1).optional().describe("Only these kinds");

export const agedMemorySchema = memorySchema.extend({
  age_days: z.number().describe("Whole days since it was observed"),
});
