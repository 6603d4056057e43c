import { z } from "zod";
import { preconditionsSchema } from "./environment.ts";
import type { Origin } from "./memory.ts";

/** A kind of call: one program or tool, with every phrase of `has` and none of `lacks`. */
const callPatternSchema = z.object({
  program: z.string(),
  has: z.array(z.string()),
  lacks: z.array(z.string()),
});

export type CallPattern = z.infer<typeof callPatternSchema>;

/** The machine-readable side of a learned lesson: which calls and errors it is about. */
const triggerSchema = z.object({
  calls: z.array(callPatternSchema).describe("Calls that hardly ever work, and so draw a caution"),
  signatures: z.array(z.string()).describe("Errors that it answers"),
  tasks: z.array(z.string()).optional().describe("Tasks and approaches that it is about"),
  remedies: z.array(callPatternSchema).optional().describe("Calls that follow its advice"),
  preparations: z.array(callPatternSchema).optional().describe("Remedies after which its calls do work"),
  prevents: z
    .object({
      files: z
        .array(z.string())
        .describe("The kinds of file on whose first edit it is given, such as .go or test.go"),
      writes: z.string().optional().describe("The word that an edit which follows it brings in"),
      saves: z.number().describe("At least this many failed calls would not have happened with it"),
    })
    .optional()
    .describe(
      "Set on a convention, which is given before its errors and leaves answering them to precedents",
    ),
});

export type Trigger = z.infer<typeof triggerSchema>;

export const LESSON_KINDS = ["playbook", "taboo", "fact", "rule", "skill", "patch"] as const;

/** What the agent loop does when a lesson applies, such as `{ name: "replace_param", param: "api_key" }`. */
const strategySchema = z.object({ name: z.string() }).catchall(z.unknown());

/** What a version of a lesson says. It is immutable and content-hashed; evidence and status are not part. */
export const lessonContentSchema = z.object({
  kind: z.enum(LESSON_KINDS),
  title: z.string(),
  symptom: z.string().optional(),
  root_cause: z.string().optional(),
  steps: z.array(z.string()).optional().describe("A playbook's steps, or what to do instead of a taboo"),
  strategy: strategySchema.optional(),
  body: z.string().optional(),
  preconditions: preconditionsSchema.optional(),
  trigger: triggerSchema.optional(),
  lifetime_ms: z.number().optional().describe("It lapses this long after its release"),
});

export type LessonContent = z.infer<typeof lessonContentSchema>;
export type LessonKind = LessonContent["kind"];

/** What a lesson says, without where it stands. */
export function contentOf(lesson: LessonContent): LessonContent {
  const fields = Object.keys(lessonContentSchema.shape) as (keyof LessonContent)[];
  const given = fields.filter((field) => lesson[field] !== undefined);
  return Object.fromEntries(given.map((field) => [field, lesson[field]])) as LessonContent;
}

/** One piece of evidence: a session, and where possible the memory and the words in it. */
export const sourceSchema = z.object({
  session_id: z.string(),
  memory_id: z.string().optional(),
  shows: z.enum(["failure", "fix", "success", "statement"]).optional(),
  quote: z.string().optional().describe("A substring of that memory's text"),
});

/** On a lesson that is everyone's, `user_id` marks the evidence that is one user's. */
export type Source = z.infer<typeof sourceSchema> & { user_id?: string };

export const learnerIdSchema = z.object({ name: z.string(), version: z.string() });

export type LearnerId = z.infer<typeof learnerIdSchema>;

/** The one name of a learner's version, such as `playbooks@1`. */
export function learnerVersion({ name, version }: LearnerId): string {
  return `${name}@${version}`;
}

/** A lesson on its way to the gate. */
export interface LessonDraft {
  content: LessonContent;
  /** `null` makes it a shared lesson. */
  project_id: string | null;
  /** The only user who is to be told of a new lesson. The default is the user that the call is made for. */
  user_id?: string | null | undefined;
  /** `rule` only when Hardwon's own rules derived every word from recorded evidence. */
  origin: Origin;
  sources: Source[];
  /** Set by the learners' runner alone. */
  learner?: LearnerId;
  /** Proposes a new version of this lesson. */
  id?: string;
  /** The version that was edited. The default is the released one, else the newest. */
  based_on?: number;
  /** It narrows that version to where it has worked. That is a guess at a cause, so it always waits for review. */
  narrows?: boolean;
  /** Why its evidence is too weak for it to release itself, in words for its reviewer. */
  doubt?: string | undefined;
  /** Names what a derived lesson is about within its project, so that deriving it again finds the same one. */
  key?: string;
}
