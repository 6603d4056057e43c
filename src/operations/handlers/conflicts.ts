import type { z } from "zod";
import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { HardwonError } from "../../core/errors.ts";
import type { PlanStep } from "../../core/records/fact.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { excerpt } from "../../core/wording.ts";
import { decideOn } from "../../gate/index.ts";
import {
  auditConflicts,
  claimOf,
  describeFact,
  getMemory,
  factHistory as historyOf,
  linkConflicts,
  recordedConflicts,
  resolveStatement,
  type Subject,
  settleConflict,
  stepsFor,
  undoUpdate,
} from "../../memory/index.ts";
import type { Handler } from "../catalogue.ts";
import type { input, listedStepSchema } from "../contracts/conflicts.ts";
import { locate } from "../locate.ts";
import { readUtterances } from "./writing.ts";

export const conflictApply: Handler<"conflict_apply"> = async (context, { audit, plan_hash, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  if (audit) {
    // A model only adds steps that need a decision, which the hash leaves out.
    const byRules = { ...context, model: undefined, warn: () => undefined };
    if (plan_hash) requireSame(plan_hash, (await auditConflicts(byRules, filter, true)).plan);
    return { plan: (await auditConflicts(context, filter, false)).plan };
  }
  return inTransaction(context, async (inner) => {
    await inner.store.lock("facts");
    const { conflicts } = await recordedConflicts(inner, filter);
    if (plan_hash) requireSame(plan_hash, stepsFor(conflicts));
    const fresh = conflicts.filter(({ linked }) => !linked);
    await linkConflicts(inner, fresh);
    return { plan: stepsFor(fresh) };
  });
};

function requireSame(plan_hash: string, plan: readonly PlanStep[]): void {
  if (hashOf(plan) === plan_hash) return;
  throw new HardwonError(
    "conflict",
    "Nothing was applied, because the plan has changed since it was shown.",
    "Read it again, and then apply it.",
  );
}

function hashOf(plan: readonly PlanStep[]): string {
  return digest(plan.filter(({ needs_review }) => !needs_review));
}

const LONGEST_STATEMENT = 400;

export const conflictList: Handler<"conflict_list"> = async (context, { limit, offset, audit, ...owner }) => {
  const { filter } = await locate(context, owner, "read");
  const { plan, facts } = await (audit
    ? auditConflicts(context, filter, true)
    : recordedPlan(context, filter));
  const undecided = plan.filter(({ needs_review }) => needs_review);
  const page = [];
  for (const step of [...new Set([...undecided, ...plan])].slice(offset, offset + limit))
    page.push(await withStatements(context, step));
  return { plan: page, plan_hash: hashOf(plan), total: plan.length, needs_review: undecided.length, facts };
};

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

export const conflictResolve: Handler<"conflict_resolve"> = async (context, given) => {
  const { dry_run, source, observation_date } = given;
  if (!dry_run && context.actor.role === "reader") {
    throw new HardwonError(
      "forbidden",
      "The reader role can't apply a plan.",
      "Leave dry_run on, or use a connection that may write.",
    );
  }
  if (scopeOf(given) === "audit") {
    const { filter } = await locate(context, given, "read");
    return { dry_run, ...(await auditConflicts(context, filter, dry_run)) };
  }
  const [fact, worded] = typeof given.fact === "string" ? [undefined, given.fact] : [given.fact, undefined];
  const text = given.text ?? worded ?? (fact && describeFact(claimOf(fact)));
  const utterances = await readUtterances(context, { text, observation_date });
  const { owner } = await locate(context, given, dry_run ? "read" : "write");
  const write = {
    utterances,
    owner,
    source,
    facts: fact ? [fact] : [],
    infer: !fact || given.text !== undefined,
  };
  return { dry_run, ...(await resolveStatement(context, write, dry_run)) };
};

function scopeOf({ scope, text, fact, observation_date, source }: z.output<typeof input>): "new" | "audit" {
  const stated = text !== undefined || fact !== undefined;
  if (stated && scope === "audit") {
    throw new HardwonError(
      "invalid_input",
      "An audit takes no text or fact.",
      'Leave scope out, or make it "new".',
    );
  }
  if (!stated && (scope === "new" || observation_date != null || source !== undefined)) {
    throw new HardwonError(
      "invalid_input",
      "A new statement needs text or fact.",
      'Pass one, such as { "text": "The API port is 9090." }.',
    );
  }
  return stated ? "new" : "audit";
}

export const conflictSettle: Handler<"conflict_settle"> = async (context, { id, keep_both }) => {
  const { result } = await decideOn(context, { targets: [{ subject: "conflict", id }] }, (inner) =>
    settleConflict(inner, id, keep_both),
  );
  return { plan: result };
};

export const conflictUndo: Handler<"conflict_undo"> = async (context, { id }) => ({
  plan: await undoUpdate(context, id),
});

export const factHistory: Handler<"fact_history"> = async (context, input) => {
  const subject = subjectOf(input);
  const { filter } = await locate(context, input, "read");
  if ("id" in subject) await getMemory(context, subject.id, filter);
  const history = await historyOf(context, subject, filter);
  const projects = await context.store.projects.list();
  return {
    history: history.map((fact) => ({
      ...fact,
      id: fact.memory_id,
      outdated: fact.replaced_by !== null,
      project: projects.find(({ id }) => id === fact.project_id)?.name ?? null,
    })),
  };
};

function subjectOf({
  id,
  entity,
  predicate,
}: Partial<Record<"id" | "entity" | "predicate", string | undefined>>): Subject {
  if (id !== undefined && entity === undefined && predicate === undefined) return { id };
  if (id === undefined && entity !== undefined) return { entity, predicate };
  throw new HardwonError(
    "invalid_input",
    "Give either entity or id.",
    'Such as { "entity": "api", "predicate": "port" }.',
  );
}
