import { z } from "zod";
import { guide } from "../../advice/index.ts";
import { identifier, placeFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { budgetField, guidanceFields } from "./guidance-fields.ts";
import { storedKnowledge } from "./stored-knowledge.ts";

const ids = z.array(identifier).default([]);

const questionSchema = z.discriminatedUnion("about", [
  z.strictObject({
    about: z.literal("context"),
    query: z.string().optional(),
    max_tokens: budgetField,
    in_view: ids,
    earlier: ids,
  }),
  z.strictObject({
    about: z.literal("call"),
    call: z.strictObject({ tool: z.string(), input: z.unknown() }),
    can_deny: z.boolean(),
    can_advise: z.boolean(),
  }),
  z.strictObject({ about: z.literal("failure"), error: z.string(), in_view: ids }),
  z.strictObject({ about: z.literal("edit"), files: z.array(z.string()), in_view: ids }),
]);

export const sessionGuide = defineOperation({
  name: "session_guide",
  summary:
    "For hooks: what to tell an agent at this point of its session. It records nothing; session_record does.",
  role: "reader",
  input: z.strictObject({
    session_id: identifier,
    questions: z.array(questionSchema).max(10),
    ...placeFields,
  }),
  output: z.object({ guidance: z.array(z.object({ ...guidanceFields, text: z.string() })) }),

  async handle(context, { questions, ...whereabouts }) {
    const knowledge = await storedKnowledge(context, await locate(context, whereabouts, "read"));
    return { guidance: await guide(knowledge, questions) };
  },

  render: ({ guidance }) =>
    guidance
      .map(({ text }) => text)
      .join("\n")
      .trim() || "There is nothing to say.",
});
