import { z } from "zod";

/** A kind of call: one program or tool, with every phrase of `has` and none of `lacks`. */
const callPatternSchema = z.object({
  program: z.string(),
  has: z.array(z.string()),
  lacks: z.array(z.string()),
});

export type CallPattern = z.infer<typeof callPatternSchema>;

/** The machine-readable side of a learned lesson: which calls and errors it is about. */
export const triggerSchema = z.object({
  calls: z.array(callPatternSchema).describe("Calls that hardly ever work, and so draw a caution"),
  signatures: z.array(z.string()).describe("Errors that it answers"),
  tasks: z.array(z.string()).optional().describe("Tasks and approaches that it is about"),
  remedies: z.array(callPatternSchema).optional().describe("Calls that follow its advice"),
  preparations: z.array(callPatternSchema).optional().describe("Remedies after which its calls do work"),
});

export type Trigger = z.infer<typeof triggerSchema>;
