import { z } from "zod";
import { lessonSchema } from "./lesson.ts";

// What Hardwon works out on request and never stores: health, a diagnosis, a review card, what made no lesson.

const decaySchema = z.object({
  success_before: z.number(),
  success_since: z.number(),
  since: z.string(),
  changed: z
    .array(z.object({ key: z.string(), was: z.string(), now: z.string() }))
    .describe("Facts that changed with it"),
});

export type Decay = z.infer<typeof decaySchema>;

export const ratesSchema = z.object({
  problems: z.number(),
  exploration_rate: z
    .number()
    .describe("The share of solved problems in which no offered lesson was followed"),
  reuse_rate: z.number().describe("The share of all problems in which one was"),
});

const halfSchema = ratesSchema.extend({
  steps: z.number().nullable().describe("The mean for a new problem"),
});

const dogmaSchema = ratesSchema.extend({
  flagged: z.boolean(),
  earlier: halfSchema,
  later: halfSchema,
  periods: z
    .array(ratesSchema.extend({ from: z.string() }))
    .describe("Equal numbers of problems, oldest first"),
  next_step: z.string(),
});

export type Dogma = z.infer<typeof dogmaSchema>;
export type Half = z.infer<typeof halfSchema>;

const aboutLesson = z.object({
  id: z.string(),
  version: z.number(),
  title: z.string(),
  next_step: z.string(),
});

const learnerRecordSchema = z.object({
  version: z.string().describe("A learner and its version, which for a model is its prompt and its name"),
  drafted: z.number(),
  waiting: z.number(),
  in_use: z.number(),
  released: z.number(),
  rejected: z.number(),
  approval_rate: z.number().nullable().describe("The share that was released, of those released or rejected"),
  uses: z.number(),
  success_rate: z.number().nullable(),
  facts: z.number().describe("Its facts and session summaries that stand"),
});

export type LearnerRecord = z.infer<typeof learnerRecordSchema>;

export const healthSchema = z.object({
  dogma: dogmaSchema,
  over_abstraction: z.array(aboutLesson.extend({ covered: z.number(), total: z.number() })),
  degrading: z.array(aboutLesson.extend(decaySchema.shape)),
  stale: z.array(aboutLesson.extend({ reason: z.string() })),
  learners: z.array(learnerRecordSchema),
  queue: z.object({ pending: z.number(), groups: z.number(), oldest: z.string().nullable() }),
});

export type HealthReport = z.infer<typeof healthSchema>;

export const verdictSchema = z.object({
  layer: z.enum(["storage", "reflection", "experience", "none"]),
  reason: z.string(),
  next_step: z.string(),
  id: z.string().optional().describe("The memory or lesson concerned"),
});

export type Verdict = z.infer<typeof verdictSchema>;

export const holdingSchema = z.object({
  verdict: z
    .enum(["holds", "stale", "unknown", "elsewhere"])
    .describe("elsewhere: it is meant for another machine, branch or kind of project"),
  reasons: z.array(z.string()),
  files: z.array(z.string()).describe("The paths that its advice names"),
});

export type Holding = z.infer<typeof holdingSchema>;

export const RISKS = ["low", "medium", "high"] as const;

const momentSchema = z.object({
  session_id: z.string().nullable(),
  text: z.string(),
  quotes: z.array(z.string()).describe("The parts of the text that the lesson rests on"),
});

export const momentsSchema = z.object({
  failure: momentSchema.nullable(),
  preparations: z.array(momentSchema).describe("The steps that came between, without which the fix fails"),
  fix: momentSchema.nullable(),
});

export type Moment = z.infer<typeof momentSchema>;

/** All that a reviewer needs on one screen. */
export const reviewCardSchema = z.object({
  lesson: lessonSchema,
  waits_because: z.string().describe("Why it did not release itself"),
  approvable: z.boolean(),
  recurrence: z.number().describe("The sessions that show it, or the times that it was proposed"),
  risk: z.enum(RISKS),
  similar: z.array(
    lessonSchema
      .pick({ id: true, version: true, content_hash: true, title: true })
      .extend({ text: z.string().describe("What it says, cut short if it is long") }),
  ),
  diff: z
    .string()
    .nullable()
    .describe("From the version in use, or else the last one. null for a new lesson"),
  diff_from: z.number().nullable().describe("The version that the diff starts from"),
  ...momentsSchema.shape,
  quotes: z
    .array(momentSchema.extend({ memory_id: z.string(), speaker: z.string() }))
    .describe("What a model's draft quotes, each within the words around it"),
  would_fire: z
    .object({
      count: z.number(),
      of: z.number(),
      examples: z.array(z.object({ session_id: z.string().nullable(), text: z.string() })),
    })
    .describe("Among its recorded cases and the latest requests for lessons"),
});

export type ReviewCard = z.infer<typeof reviewCardSchema>;

const place = { project: z.string().nullable(), symptom: z.string() };

export const leftoversSchema = z.object({
  one_off_fixes: z
    .array(z.object({ ...place, title: z.string(), steps: z.array(z.string()), session_id: z.string() }))
    .describe("Fixes that worked in one session. A second makes a playbook"),
  near_misses: z
    .array(z.object({ ...place, sessions: z.number(), reason: z.string() }))
    .describe("Errors that recur, and why they are no lesson"),
});

export type Leftovers = z.infer<typeof leftoversSchema>;
