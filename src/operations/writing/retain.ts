import { z } from "zod";
import { statedFactSchema } from "../../core/records/fact.ts";
import { memorySchema } from "../../core/records/memory.ts";
import { count, excerpt } from "../../core/wording.ts";
import { runExtraction } from "../../gate/index.ts";
import { embedPending, retainWrite } from "../../memory/index.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { holdOrders } from "./hold-orders.ts";
import { dateField, messageSchema, metadataField, readUtterances } from "./message-input.ts";

export const retain = defineOperation({
  name: "retain",
  summary: "Keep a text or messages word for word, and draw facts from them. It only ever adds.",
  role: "agent",
  input: z.strictObject({
    text: wording.optional(),
    messages: z.array(messageSchema).min(1, "must not be empty").optional().describe("In place of text"),
    observation_date: dateField.nullish().describe("When it happened or was said"),
    source: identifier.optional().describe("Where it comes from"),
    metadata: metadataField.nullish(),
    facts: z.array(statedFactSchema).optional().describe("Facts that it states"),
    infer: z.boolean().default(true).describe("Draw facts from it"),
    idempotency_key: identifier.optional().describe("A repeat returns the first result"),
    ...ownerFields,
  }),
  output: z.object({
    memories: z.array(memorySchema),
    facts: z.array(memorySchema),
    extraction: z
      .enum(["done", "failed", "pending"])
      .optional()
      .describe("The model's pass, if there is one"),
  }),
  command: { words: "retain", positional: ["text"] },

  async handle(context, input) {
    const { idempotency_key: key, project, cwd, ...content } = input;
    const { source, infer, facts: given = [] } = input;
    const utterances = await readUtterances(context, input);
    const { owner } = await locate(context, input, "write");
    const once = key === undefined ? undefined : { key, content };
    const { memories, facts } = await retainWrite(context, {
      utterances,
      owner,
      source,
      facts: given,
      infer,
      once,
    });
    if (given.length > 0) await holdOrders(context, memories);
    const extraction = context.model && memories[0] && (await runExtraction(context, memories[0].id));
    facts.push(...(extraction?.facts ?? []));
    await embedPending(context, [...memories, ...facts]);
    return { memories, facts, ...(extraction && { extraction: extraction.status }) };
  },

  render({ memories, facts }) {
    const kept = memories.length === 1 ? memories[0]?.id : count(memories.length, "memory", "memories");
    const lines = facts.map(({ id, text }) => `  ${id}  ${excerpt(text, 120)}`);
    return [`Kept ${kept}, with ${count(facts.length, "fact")}.`, ...lines].join("\n");
  },
});
