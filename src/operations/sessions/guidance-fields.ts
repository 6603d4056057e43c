import { z } from "zod";
import { BRIEFING_TOKENS } from "../../advice/index.ts";
import { ITEM_KINDS, OCCASIONS } from "../../core/records/delivery.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { identifier } from "../fields.ts";

export const budgetField = z.int().min(1).default(BRIEFING_TOKENS).describe("The briefing's budget");

export const itemSchema = z.object({ kind: z.enum(ITEM_KINDS), id: identifier, version: z.int().optional() });

const offerSchema = z.object({
  lesson_id: identifier,
  version: z.int(),
  release_id: identifier,
  arm: z.enum(["shown", "held_out", "explored", "unoffered"]),
  randomised: z.boolean(),
});

/** Guidance without its words. */
export const guidanceFields = {
  occasion: z.enum(OCCASIONS),
  items: z.array(itemSchema),
  omitted: z.int().min(0),
  offers: z.array(offerSchema),
  query: z.string(),
  blocked: z.array(identifier),
  environment: environmentSchema,
};
