import { z } from "zod";
import { memorySchema } from "../../core/records/memory.ts";
import { count } from "../../core/wording.ts";
import { retryExtractions } from "../../gate/index.ts";
import { countByStatus, embedPending } from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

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

  async handle(context, input) {
    const { filter } = await locate(context, input, "read");
    const retried = await retryExtractions(context, filter, input);
    await embedPending(context, retried.facts);
    const { pending, failed } = countByStatus(await context.store.extractions.tally(filter));
    return { ...retried, remaining: pending + failed };
  },

  render: ({ done, failed, remaining, facts }) =>
    done + failed + remaining === 0
      ? "Nothing was waiting."
      : `Extracted ${count(facts.length, "fact")} from ${count(done, "write")}; ${failed} failed, and ${remaining} remain.`,
});
