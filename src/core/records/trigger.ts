import { z } from "zod";

/** The machine-readable side of a learned lesson: which calls and errors it is about. */
export const triggerSchema = z.object({
  calls: z.array(z.string()),
  signatures: z.array(z.string()),
});

export type Trigger = z.infer<typeof triggerSchema>;
