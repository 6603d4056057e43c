import { z } from "zod";
import { parseInput } from "../../core/parse-input.ts";
import { lessonContentSchema } from "../../core/records/lesson-content.ts";
import type { Offer } from "../../gate/index.ts";
import { identifier } from "../fields.ts";
import { lessonFields } from "../gate/lesson-fields.ts";

const offerSchema = z.strictObject({
  ...lessonContentSchema.shape,
  id: identifier.optional(),
  origin: z.enum(["person", "model"]).optional(),
  title: lessonFields.title,
  symptom: lessonFields.symptom.optional(),
  root_cause: lessonFields.root_cause.optional(),
  steps: z.array(lessonFields.steps.element).max(100).optional(),
  body: lessonFields.body.optional(),
  preconditions: lessonFields.preconditions.optional(),
  lifetime_ms: z
    .number()
    .positive()
    .max(Number.MAX_SAFE_INTEGER / 1000)
    .optional(),
});

export const OFFER_FIELDS = Object.keys(offerSchema.shape).join(", ");

/** Throws `invalid_input`, naming each field that is wrong. */
export function readOffer(item: unknown): Offer {
  return parseInput(offerSchema, item, "lesson");
}
