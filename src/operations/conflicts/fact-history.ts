import { z } from "zod";
import { HardwonError } from "../../core/errors.ts";
import { originSchema } from "../../core/records/memory.ts";
import { excerpt } from "../../core/wording.ts";
import { getMemory, factHistory as historyOf, type Subject } from "../../memory/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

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

  async handle(context, input) {
    const subject = subjectOf(input);
    const { filter } = await locate(context, input, "read");
    if ("id" in subject) await getMemory(context, subject.id, filter);
    const history = await historyOf(context, subject, filter);
    return {
      history: history.map((fact) => ({ ...fact, id: fact.memory_id, outdated: fact.replaced_by !== null })),
    };
  },

  render: ({ history }) =>
    history
      .map(
        (fact) =>
          `${fact.observation_date.slice(0, 10)}  ${fact.id}  ${excerpt(fact.text, 120)}${fact.outdated ? "  (outdated)" : ""}`,
      )
      .join("\n") || "No facts were found.",
});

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
