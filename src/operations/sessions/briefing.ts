import { z } from "zod";
import { composeBriefing } from "../../advice/index.ts";
import { newId } from "../../core/ids.ts";
import { excerpt } from "../../core/wording.ts";
import { recordDelivery } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { estimateTokens } from "../../text/index.ts";
import { ownerFields, placeFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { budgetField, itemSchema } from "./guidance-fields.ts";
import { storedKnowledge } from "./stored-knowledge.ts";

const leftOutSchema = itemSchema.extend({
  title: z.string(),
  reason: z.enum(["over_budget", "unrelated", "blocked"]),
  detail: z.string().optional(),
});

export const briefing = defineOperation({
  name: "briefing",
  summary: "Get the rules, open items and lessons to start work with, whole and within a budget of tokens.",
  role: "reader",
  input: z.strictObject({
    query: wording.optional().describe("A task. With it, only pinned lessons and those about it are given"),
    max_tokens: budgetField,
    explain: z.boolean().default(false).describe("Say why each of the others was left out"),
    ...ownerFields,
    ...placeFields,
  }),
  output: z.object({
    text: z.string().describe("For the agent's context. Empty when there is nothing to say"),
    tokens: z.number(),
    included: z.array(itemSchema.extend({ title: z.string(), pinned: z.boolean() })),
    omitted: z.number().describe("How many were left out, for any reason"),
    left_out: z.array(leftOutSchema).optional(),
  }),
  command: { words: "briefing", positional: ["query"] },

  async handle(context, { query, max_tokens, explain, ...whereabouts }) {
    const { session_id } = whereabouts;
    const place = await locate(context, whereabouts, session_id === undefined ? "read" : "write");
    const knowledge = await storedKnowledge(context, place);
    const { text, entries, left_out, ...chosen } = await composeBriefing(knowledge, { query, max_tokens });
    if (session_id !== undefined) {
      const stamp = { receipt: newId("rcp"), at: context.now().toISOString() };
      await recordDelivery(context, { ...place.owner, session_id }, { ...chosen, ...stamp });
    }
    const pins = (await knowledge.marks()).filter(({ mark }) => mark === "pinned");
    for (const { id, reason } of left_out) {
      if (reason === "over_budget" && pins.some(({ lesson_id }) => lesson_id === id))
        context.warn({
          code: "pins_over_budget",
          message: `${id} is pinned, and did not fit in ${max_tokens} tokens.`,
        });
    }
    return {
      text,
      tokens: estimateTokens(text),
      included: entries,
      omitted: left_out.length,
      ...(explain && { left_out }),
    };
  },

  render({ text, omitted, left_out = [] }) {
    const reasons = left_out.map(
      ({ id, title, reason, detail }) =>
        `${id} ${excerpt(title, 80)}: ${reason.replace("_", " ")}${detail ? ` (${detail})` : ""}`,
    );
    return [
      text || `There is nothing to brief on.${omitted > 0 ? ` ${omitted} left out.` : ""}`,
      ...(reasons.length > 0 ? [frame("left out, not to be followed", reasons.join("\n"))] : []),
    ].join("\n");
  },
});
