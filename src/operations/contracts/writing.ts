import { z } from "zod";
import { statedFactSchema } from "../../core/records/fact.ts";
import { memorySchema } from "../../core/records/memory.ts";
import { count, excerpt } from "../../core/wording.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const dateField = z.union([z.string(), z.number()]);

export const metadataField = z.record(z.string(), z.unknown());

export const contentPart = z.union([z.string(), z.looseObject({ type: z.string().optional() })]);

export const messageSchema = z.strictObject({
  role: identifier.describe("user, assistant, tool or system"),
  content: z.union([z.string(), z.array(contentPart), z.null()]),
  name: identifier.nullish().describe("The speaker"),
  metadata: metadataField.nullish(),
  observation_date: dateField.optional(),
  tool_calls: z.array(z.unknown()).nullish(),
  tool_call_id: z.string().nullish(),
});

export const addMemory = defineOperation({
  name: "add_memory",
  summary: "Keep a text or messages, with mem0's arguments and result. It only ever adds.",
  role: "agent",
  input: z.strictObject({
    text: wording.nullish(),
    messages: z.union([z.array(messageSchema).min(1, "must not be empty"), messageSchema, wording]).nullish(),
    ...ownerFields,
    user_id: identifier.nullish(),
    agent_id: identifier.nullish(),
    app_id: identifier.nullish().describe("The project"),
    run_id: identifier.nullish().describe("The session"),
    metadata: metadataField.nullish(),
    infer: z.boolean().nullish().describe("Draw facts from it"),
    observation_date: dateField.nullish().describe("When it happened or was said"),
    timestamp: dateField.nullish().describe("The same, under mem0's name"),
    idempotency_key: identifier.optional(),
  }),
  output: z.object({
    results: z.array(z.object({ id: z.string(), memory: z.string(), event: z.literal("ADD") })),
  }),
  command: { words: "add", positional: ["text"] },

  render: ({ results }) => results.map(({ id, memory }) => `ADD  ${id}  ${excerpt(memory, 120)}`).join("\n"),
});

export const extractionRetry = defineOperation({
  name: "extraction_retry",
  summary: "Ask the model again about writes whose extraction failed or is queued. No fact is stored twice.",
  role: "agent",
  input: z.strictObject({
    limit: z.int().min(1).default(100).describe("The most model calls to make"),
    force: z.boolean().default(false).describe("Also those that have failed three times"),
    ...ownerFields,
  }),
  output: z.object({
    done: z.number(),
    failed: z.number(),
    remaining: z.number().describe("Writes that are still queued or failed"),
    facts: z.array(memorySchema),
  }),
  command: { words: "extraction retry" },
  storeWide: () => true,

  render: ({ done, failed, remaining, facts }) =>
    done + failed + remaining === 0
      ? "Nothing was waiting."
      : `Extracted ${count(facts.length, "fact")} from ${count(done, "write")}; ${failed} failed, and ${remaining} remain.`,
});

export const extractionStatus = defineOperation({
  name: "extraction_status",
  summary: "Count the writes whose extraction is queued or failed, and the model's tokens spent today.",
  role: "reader",
  input: z.strictObject(ownerFields),
  output: z.object({
    model: z.string().nullable(),
    pending: z.number(),
    failed: z.number(),
    done: z.number(),
    reasons: z.array(z.object({ status: z.string(), reason: z.string(), count: z.number() })),
    spend: z
      .object({ day: z.string(), tokens: z.number(), calls: z.number(), cap: z.number().nullable() })
      .describe("Of the whole store, today in UTC"),
  }),
  command: { words: "extraction status" },
  storeWide: () => true,

  render: ({ model, pending, failed, done, reasons, spend }) =>
    [
      model ? `Model: ${model}` : "No model is configured, so only rules draw facts.",
      `Extractions: ${done} done, ${pending} queued, ${failed} failed`,
      ...reasons.map(({ status, reason, count }) => `  ${count} ${status}: ${reason}`),
      `Today: ${count(spend.tokens, "token")} in ${count(spend.calls, "call")}${spend.cap === null ? ", with no cap" : `, of a cap of ${count(spend.cap, "token")}`}`,
    ].join("\n"),
});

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

  render({ memories, facts }) {
    const kept = memories.length === 1 ? memories[0]?.id : count(memories.length, "memory", "memories");
    const lines = facts.map(({ id, text }) => `  ${id}  ${excerpt(text, 120)}`);
    const drawn = facts.length > 0 ? `, with ${count(facts.length, "fact")}` : "";
    return [`Kept ${kept}${drawn}.`, ...lines].join("\n");
  },
});
