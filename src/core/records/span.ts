import { z } from "zod";
import { RUN_OUTCOMES } from "./run.ts";

const name = z.string().min(1).max(1024);
const callSchema = z.object({ id: name.optional(), tool: name, input: z.unknown().optional() });
const stepSchema = callSchema.extend({
  output: z.string(),
  ok: z.boolean(),
  exit_code: z.int().optional(),
  aborted: z.boolean().optional(),
});

/** What one span of a trace says of an agent's work, in no convention's terms. */
export const spanSchema = z.object({
  trace_id: name,
  span_id: name,
  /** In milliseconds since 1970, with fractions. */
  start: z.number().min(0).max(1e14),
  end: z.number().min(0).max(1e14),
  /** It has no parent, so it ends after all the others. */
  is_root: z.boolean().optional(),
  /** Its parent is in another process: one that called the agent, or the agent, which called this one. */
  is_entry: z.boolean().optional(),
  project: name.optional(),
  session_id: name.optional(),
  user_id: name.optional(),
  outcome: z.enum(RUN_OUTCOMES).optional(),

  /** A tool's span: the call, as it ran. */
  ran: stepSchema.optional(),
  /** A model's span: the words that it was last given as the user's, and its own. */
  prompt: z.string().optional(),
  reply: z.string().optional(),
  /** The calls that it asked for, and those of its turn before, with the results that it was told. */
  asked: z.array(callSchema).optional(),
  told: z.array(stepSchema).optional(),
});

export type Span = z.infer<typeof spanSchema>;
export type SpanCall = z.infer<typeof callSchema>;
export type SpanStep = z.infer<typeof stepSchema>;

/** The spans of one trace that have arrived, kept until the rest has too. */
export interface HeldTrace {
  /** A digest of its id and of its sender's limits, so that no sender can add to another's trace. */
  id: string;
  project_id: string | null;
  session_id: string | null;
  user_id: string | null;
  /** `recorded` is in its session's run. `closed` keeps only whose it is. */
  stage: "waiting" | "recorded" | "closed";
  /** When its last span came. */
  at: string;
  spans: Span[];
}
