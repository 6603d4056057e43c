import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { memorySchema } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { count, excerpt } from "../../core/wording.ts";
import {
  auditConflicts,
  type PlanStep,
  planStepSchema,
  recordedConflicts,
  stepsFor,
} from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderPlan } from "./render-plan.ts";

const LONGEST_STATEMENT = 400;

const statementSchema = memorySchema
  .pick({ id: true, kind: true, text: true, observation_date: true, project: true })
  .extend({ stated_by: memorySchema.shape.origin });

const listedStepSchema = planStepSchema.extend({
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
    total: z.number(),
    needs_review: z.number().describe("How many of them need a decision"),
    facts: z.number().describe("How many facts were compared"),
  }),
  command: { words: "conflict list" },
  storeWide: () => true,

  async handle(context, { limit, offset, audit, ...owner }) {
    const { filter } = await locate(context, owner, "read");
    const { plan, facts } = await (audit
      ? auditConflicts(context, filter, true)
      : recordedPlan(context, filter));
    const undecided = plan.filter(({ needs_review }) => needs_review);
    const page = [];
    for (const step of [...new Set([...undecided, ...plan])].slice(offset, offset + limit))
      page.push(await withStatements(context, step));
    return { plan: page, total: plan.length, needs_review: undecided.length, facts };
  },

  render: ({ plan, total, needs_review, facts }) =>
    total === 0
      ? `No conflicts among ${count(facts, "fact")}.`
      : [
          ...renderPlan(plan),
          `That is ${plan.length} of ${count(total, "conflict")}; ${count(needs_review, "needs", "need")} a decision.`,
        ].join("\n"),
});

async function recordedPlan(
  context: Context,
  filter: OwnerFilter,
): Promise<{ plan: PlanStep[]; facts: number }> {
  const { conflicts, facts } = await recordedConflicts(context, filter);
  return { plan: stepsFor(conflicts), facts };
}

async function withStatements({ store }: Context, step: PlanStep): Promise<z.input<typeof listedStepSchema>> {
  const named = new Set(step.memory_ids);
  const facts = (await store.facts.of(step.memory_ids)).filter(({ memory_id }) => named.has(memory_id));
  const statements = (await store.memories.get(step.memory_ids))
    .filter(({ id }) => !facts.some(({ source_id, memory_id }) => source_id === id && memory_id !== id))
    .map((memory) => ({
      ...memory,
      text: excerpt(memory.text, LONGEST_STATEMENT),
      stated_by: facts.find(({ memory_id }) => memory_id === memory.id)?.stated_by ?? memory.origin,
    }));
  return { ...step, statements };
}
