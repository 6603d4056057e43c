import { z } from "zod";

const phrase = z.string().trim().min(1).max(200);

const predicateSchema = z.strictObject({
  phrasings: z.array(phrase).optional().describe('Other nouns or verbs for it, such as "is paged through"'),
  values: z.enum(["one", "many"]).optional().describe("How many it holds at once; one unless given"),
});

export const factSettings = z.object({
  vocabulary: z.record(phrase, predicateSchema).optional().describe("Predicates of your own, by name"),
  aliases: z.record(phrase, z.array(phrase)).optional().describe("Each entity's other names"),
  trusted_sources: z.array(phrase).optional().describe("Most trusted first; all outrank unlisted ones"),
});

export type FactSettings = z.output<typeof factSettings>;
export type Vocabulary = NonNullable<FactSettings["vocabulary"]>;
