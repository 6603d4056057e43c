import { z } from "zod";
import type { Origin } from "./memory.ts";
import type { Owner } from "./owner.ts";

const phrase = z.string().trim().min(1, "must not be empty").max(2000);

/** A fact as a caller passes it. */
export const statedFactSchema = z.strictObject({
  entity: phrase.describe("What it is about, such as api"),
  predicate: phrase.describe("Such as port"),
  value: z.union([phrase, z.number(), z.boolean()]),
  qualifier: z.string().max(2000).nullish().describe("Where it holds, such as staging"),
  negated: z.boolean().optional(),
});

/**
 * How many values a predicate holds at once. `some` is in between: a service may use two databases,
 * so a second one replaces the first only when its statement says that something changed.
 * `unknown` marks what an earlier release's rules read and today's don't. Such a fact conflicts with nothing.
 */
export type Holds = "one" | "some" | "many" | "unknown";

/** How the wording relates it to the present: "is now", "was", "used to be", "the wiki says". */
export type Timing = "changed" | "past" | "ended" | "reported";

export interface StatedFact extends z.infer<typeof statedFactSchema> {
  /** The words of the source that state it. */
  quote?: string | undefined;
  timing?: Timing | undefined;
  /** Set by the rules. A fact without it is mapped onto the vocabulary when it is recorded. */
  holds?: Holds | undefined;
  /** The topic of a statement that it is known to follow up, in place of the one that its own words give. */
  topic?: string | undefined;
}

/** A fact in the form in which it is compared. */
export interface Claim {
  entity: string;
  predicate: string;
  value: string;
  qualifier: string | null;
  negated: boolean;
  timing: Timing | null;
  holds: Holds;
  /** Entity and predicate, normalised. Only claims on one topic can conflict. */
  topic: string;
  value_key: string;
  /** The qualifier, normalised. Empty when there is none. */
  scope_key: string;
}

/** A claim with who made it and when. The dates and the owner are those of its source. */
export interface Fact extends Claim, Owner {
  /** The memory of kind `fact`. A fact that has only been read, not recorded, has its source's id. */
  memory_id: string;
  source_id: string;
  text: string;
  /** Who worded the source, whatever drew the fact from it. */
  stated_by: Origin;
  /** The source's `source`, else its speaker. */
  witness: string | null;
  observation_date: string;
  observation_date_assumed: boolean;
  /** The source's place in the order of writing. */
  sequence: number;
}

const CONFLICT_KINDS = [
  "temporal_update",
  "preference_change",
  "scope_difference",
  "precision_difference",
  "logical_contradiction",
  "source_conflict",
] as const;
export type ConflictKind = (typeof CONFLICT_KINDS)[number];

const CONFLICT_ACTIONS = ["ADD", "NOOP", "UPDATE", "KEEP_BOTH"] as const;
export type ConflictAction = (typeof CONFLICT_ACTIONS)[number];

/** Which of two conflicting facts stands. While it is `undecided`, both do. */
export type Standing = "newer" | "older" | "both" | "undecided";

/** A recorded decision about two facts, which overrides what the rules would make of them. */
export interface FactLink {
  older_id: string;
  newer_id: string;
  kind: ConflictKind;
  stands: Standing;
  decided_at: string;
}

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

export const planStepSchema = z.object({
  kind: z.enum(CONFLICT_KINDS).nullable().describe("null when it conflicts with nothing"),
  action: z.enum(CONFLICT_ACTIONS),
  entity: z.string().nullable(),
  predicate: z.string().nullable(),
  memory_ids: z.array(z.string()).describe("The older statement's episode and fact, then the newer's"),
  reason: z.string(),
  needs_review: z.boolean(),
});

export type PlanStep = z.infer<typeof planStepSchema>;
