import { z } from "zod";
import { type PlanStep, planStepSchema, statedFactSchema } from "../../core/records/fact.ts";
import { memorySchema, originSchema } from "../../core/records/memory.ts";
import { count, excerpt } from "../../core/wording.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { UNDO_HINT } from "./render-lesson.ts";
import { dateField } from "./writing.ts";

export const conflictApply = defineOperation({
  name: "conflict_apply",
  summary:
    "Apply the plan that conflict_list shows. What needs a decision stays flagged, and nothing is deleted.",
  role: "agent",
  input: z.strictObject({
    audit: z.boolean().default(false).describe("Apply the plan that conflict_list shows with audit"),
    plan_hash: identifier.optional().describe("Refuse unless this is still conflict_list's plan_hash"),
    ...ownerFields,
  }),
  output: z.object({
    plan: z
      .array(planStepSchema)
      .describe("The steps that had not been applied before, or an audit's whole plan"),
  }),
  command: { words: "conflict apply" },
  storeWide: () => true,

  render: ({ plan }) =>
    plan.length === 0 ? "Nothing to apply." : [...renderPlan(plan), "Applied."].join("\n"),
});

const statementSchema = memorySchema
  .pick({ id: true, kind: true, text: true, observation_date: true, project: true })
  .extend({ stated_by: memorySchema.shape.origin });

export const listedStepSchema = planStepSchema.extend({
  statements: z.array(statementSchema).describe("Each side's fact, or its episode while it has none"),
});

export const conflictList = defineOperation({
  name: "conflict_list",
  summary:
    "List the unsettled conflicts among recorded facts a page at a time, those that need a decision first.",
  role: "reader",
  input: z.strictObject({
    limit: z.int().min(1).max(1000).default(20),
    offset: z.int().min(0).default(0),
    audit: z
      .boolean()
      .default(false)
      .describe(
        "List conflict_resolve's audit instead, which also reads every message and may ask the model",
      ),
    ...ownerFields,
  }),
  output: z.object({
    plan: z.array(listedStepSchema),
    plan_hash: z.string().describe("Stands for the steps, on every page, that need no decision"),
    total: z.number(),
    needs_review: z.number().describe("How many of them need a decision"),
    facts: z.number().describe("How many facts were compared"),
  }),
  command: { words: "conflict list" },
  storeWide: () => true,

  render: ({ plan, total, needs_review, facts }) =>
    total === 0
      ? `No conflicts among ${count(facts, "fact")}.`
      : [
          ...renderPlan(plan),
          `That is ${plan.length} of ${count(total, "conflict")}; ${count(needs_review, "needs", "need")} a decision.`,
        ].join("\n"),
});

export const input = z.strictObject({
  scope: z.enum(["new", "audit"]).optional().describe("new is implied by text or fact"),
  text: wording.optional().describe("A new statement"),
  fact: z.union([statedFactSchema, wording]).optional(),
  observation_date: dateField.nullish().describe("When it was said"),
  source: identifier.optional().describe("Where it comes from"),
  dry_run: z.boolean().default(true),
  ...ownerFields,
});

export const conflictResolve = defineOperation({
  name: "conflict_resolve",
  summary:
    "Weigh a new statement against what is stored, or audit the store for conflicts. A dry run by default.",
  role: "reader",
  input,
  output: z.object({
    dry_run: z.boolean(),
    plan: z.array(planStepSchema),
    facts: z.number().describe("How many facts were compared"),
    unread: z.number().describe("How many statements the rules could not read"),
  }),
  command: { words: "conflict find", positional: ["text"] },
  storeWide: (given) => given.text === undefined && given.fact === undefined,

  render({ dry_run, plan, facts, unread }) {
    const tally = `Compared ${count(facts, "fact")}; ${count(unread, "statement")} could not be read.`;
    if (plan.length === 0) return `No conflicts. ${tally}`;
    return [
      ...renderPlan(plan),
      tally,
      dry_run
        ? "This was a dry run: nothing was written. To apply it, repeat it with --no-dry-run (dry_run: false)."
        : "Applied.",
    ].join("\n");
  },
});

export const conflictSettle = defineOperation({
  name: "conflict_settle",
  summary: "Decide a conflict that was flagged for review.",
  role: "maintainer",
  input: z.strictObject({
    id: identifier.describe("The memory that is right"),
    keep_both: z.boolean().default(false).describe("The other is right too"),
  }),
  output: z.object({ plan: z.array(planStepSchema) }),
  command: { words: "conflict settle", positional: ["id"] },
  render: ({ plan }) => [...renderPlan(plan), UNDO_HINT].join("\n"),
});

export const conflictUndo = defineOperation({
  name: "conflict_undo",
  summary: "Take back an update, so that the statement which it made outdated is current again.",
  role: "maintainer",
  input: z.strictObject({ id: identifier.describe("The memory on either side of the update") }),
  output: z.object({ plan: z.array(planStepSchema) }),
  command: { words: "conflict undo", positional: ["id"] },
  render: ({ plan }) => renderPlan(plan).join("\n"),
});

const entrySchema = z.object({
  id: z.string(),
  source_id: z.string(),
  text: z.string(),
  entity: z.string(),
  predicate: z.string(),
  value: z.string(),
  qualifier: z.string().nullable(),
  negated: z.boolean(),
  observation_date: z.string(),
  stated_by: originSchema,
  outdated: z.boolean(),
  replaced_by: z.string().nullable(),
  disputed: z.boolean().describe("It is one side of a conflict that waits for a decision"),
  project: z.string().nullable(),
});

export const factHistory = defineOperation({
  name: "fact_history",
  summary: "List what was said about a thing over time, oldest first, and what is outdated.",
  role: "reader",
  input: z.strictObject({
    entity: identifier.optional().describe("Such as api, or api.port"),
    predicate: identifier.optional(),
    id: identifier.optional().describe("A memory, in place of entity"),
    ...ownerFields,
  }),
  output: z.object({ history: z.array(entrySchema) }),
  command: { words: "history", positional: ["entity", "predicate"] },

  render: ({ history }) =>
    history
      .map(
        (fact) =>
          `${fact.observation_date.slice(0, 10)}  ${fact.id}  ${excerpt(fact.text, 120)}${fact.outdated ? "  (outdated)" : ""}${fact.disputed ? "  (disputed)" : ""}`,
      )
      .join("\n") || "No facts were found.",
});

function renderPlan(plan: readonly PlanStep[]): string[] {
  return plan.flatMap(({ action, kind, entity, predicate, reason, memory_ids }) => [
    excerpt(
      [action, kind?.replace("_", " "), entity && `(${entity}, ${predicate})`].filter(Boolean).join(" "),
      160,
    ),
    `  ${excerpt(reason, 400)}`,
    ...(memory_ids.length > 0 ? [`  ${memory_ids.join(" ")}`] : []),
  ]);
}
