import { z } from "zod";
import { count } from "../../core/wording.ts";
import { hide } from "../../erasure/index.ts";
import { identifier } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { selectionOf } from "./selection.ts";

export const retract = defineOperation({
  name: "retract",
  summary:
    "Hide a memory or a session for good, with what was drawn from it, and flag the lessons that rest on it.",
  role: "maintainer",
  input: z
    .strictObject({
      id: identifier.optional().describe("A memory, as recall printed it"),
      session_id: identifier.optional(),
      project: identifier.optional().describe("Only within this project"),
      user_id: identifier.optional().describe("Only this user's"),
    })
    .refine(
      ({ id, session_id }) => (id ?? session_id) !== undefined,
      "name an id or a session_id to retract",
    ),
  output: z.object({
    retracted: z.number().describe("How many memories were hidden"),
    memory_ids: z.array(z.string()),
    flagged: z.array(z.string()).describe("The lessons that lost evidence"),
  }),
  command: { words: "retract", positional: ["id"] },
  storeWide: () => true,

  async handle(context, input) {
    const retraction = await hide(context, await selectionOf(context, input));
    return { retracted: retraction.memory_ids.length, ...retraction };
  },

  render: ({ retracted, flagged }) =>
    [
      retracted === 0 ? "It was retracted already." : `Retracted ${count(retracted, "memory", "memories")}.`,
      ...flagged.map((id) => `${id} lost evidence, and is flagged for review.`),
    ].join("\n"),
});
