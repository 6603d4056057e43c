import { z } from "zod";
import { environmentSchema } from "./environment.ts";
import { type LessonContent, learnerIdSchema, lessonContentSchema, sourceSchema } from "./lesson-content.ts";
import { originSchema } from "./memory.ts";

/** Past this age, a lesson is no longer presented as verified. */
export const FRESH_DAYS = 90;

export const LESSON_STATUSES = [
  "candidate",
  "canary",
  "active",
  "rejected",
  "expired",
  "rolled_back",
  "demoted",
  "superseded",
] as const;

const findingSchema = z.object({
  code: z.string(),
  message: z.string(),
  quote: z.string().optional().describe("The text that the finding is about, with secrets masked"),
});

export type Finding = z.infer<typeof findingSchema>;

export const checkSchema = z.object({
  verdict: z.enum(["passed", "failed", "insufficient"]),
  findings: z.array(findingSchema),
});

export type Check = z.infer<typeof checkSchema>;

/** Where a released patch lives. */
const branchSchema = z.object({ name: z.string(), commit: z.string(), repository: z.string() });

export type Branch = z.infer<typeof branchSchema>;

/** One version of a lesson, with where it stands at the gate. */
export const lessonSchema = z.object({
  id: z.string(),
  version: z.number(),
  content_hash: z.string(),
  status: z.enum(LESSON_STATUSES),
  origin: originSchema,
  learner: learnerIdSchema
    .nullable()
    .describe("What drafted this version. null if it was written or imported, or none is on record"),
  ...lessonContentSchema.shape,
  project: z.string().nullable().describe("null for a shared lesson"),
  project_id: z.string().nullable(),
  user_id: z.string().nullable().describe("The only user who is told of it. null for everyone"),
  evidence: z.array(z.string()).describe("The sessions that it rests on"),
  sources: z.array(sourceSchema),
  proven: z.boolean(),
  next_step: z.string(),
  checks: z.object({ security: checkSchema, evaluation: checkSchema, rollback: checkSchema }),
  flags: z.array(findingSchema).describe("What a maintainer should look at"),
  based_on: z.number().nullable().describe("The version that this one was made from"),
  proposed_by: z.string(),
  proposed_at: z.string(),
  released_at: z.string().nullable(),
  verified_at: z.string().nullable().describe("When it last worked, or a maintainer last confirmed it"),
  expires_at: z.string().nullable(),
  age_days: z.number().describe("Since it was last verified, released or proposed"),
  uses: z.number(),
  success_rate: z.number().nullable(),
  branch: branchSchema.optional(),
});

export type Lesson = z.infer<typeof lessonSchema>;
export type LessonStatus = Lesson["status"];

/** A lesson as it travels between stores. Its evidence and its standing stay behind. */
export interface PortableLesson extends LessonContent {
  /** The same in every store that it reaches, so that a changed copy arrives as a new version. */
  id: string;
}

/** What a store offers for export. */
export interface Release {
  lessons: PortableLesson[];
  /** The content hashes of versions that it has replaced or withdrawn, which an earlier export may still hold. */
  retired: string[];
}

/** What became of one imported item. `rejected` is the security check's verdict, and `invalid` a broken item. */
export const ARRIVALS = ["added", "known", "rejected", "invalid"] as const;

export interface Arrival {
  outcome: (typeof ARRIVALS)[number];
  id?: string | undefined;
  reason?: string | undefined;
}

/** One moment to replay a lesson against. It is complete in itself, so a frozen dataset needs no other row. */
const evaluationCaseSchema = z.object({
  expect: z.enum(["fire", "silent"]).describe("fire for a source case, silent for a counter-case"),
  query: z.string().optional().describe("The task or the error's text"),
  stated: z.boolean().optional().describe("The query is a person's own statement of the lesson"),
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

/** A case as a maintainer writes it. */
export const givenCaseSchema = z
  .strictObject({
    ...evaluationCaseSchema.shape,
    environment: evaluationCaseSchema.shape.environment.default({}),
  })
  .refine(({ query, call }) => query !== undefined || call !== undefined, "a case needs a query or a call");
