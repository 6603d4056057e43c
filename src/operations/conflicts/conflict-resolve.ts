import { z } from "zod";
import { HardwonError } from "../../core/errors.ts";
import { statedFactSchema } from "../../core/records/fact.ts";
import { count } from "../../core/wording.ts";
import {
  auditConflicts,
  claimOf,
  describeFact,
  planStepSchema,
  resolveStatement,
} from "../../memory/index.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { dateField, readUtterances } from "../writing/message-input.ts";
import { renderPlan } from "./render-plan.ts";

const input = z.strictObject({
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
  command: { words: "conflicts", positional: ["text"] },
  storeWide: (given) => given.text === undefined && given.fact === undefined,

  async handle(context, given) {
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
  },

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
