import { z } from "zod";
import { readDate } from "../../core/dates/read-date.ts";
import { recallMemories } from "../../storage/recall/recall.ts";
import { ownerFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { agedMemorySchema, kindsField } from "./fields.ts";
import { renderMemory, withAge } from "./render-memory.ts";

export const recall = defineOperation({
  name: "recall",
  summary: "Find what was said, done or learned, best match first.",
  role: "reader",
  input: z.strictObject({
    query: wording.describe("A question, keywords or an error's text"),
    limit: z.int().min(1).max(10_000).default(10),
    kinds: kindsField,
    as_of: wording.optional().describe("What held at this date"),
    known_at: wording.optional().describe("What had been recorded by this date"),
    ...ownerFields,
  }),
  output: z.object({ results: z.array(agedMemorySchema.extend({ score: z.number() })) }),
  command: { words: "recall", positional: ["query"] },

  async handle(context, input) {
    const now = context.now();
    const as_of = input.as_of && (await readDate("as_of", input.as_of, now)).end;
    const known_at = input.known_at && (await readDate("known_at", input.known_at, now)).end;
    const { filter } = await locate(context, input, "read");
    const results = await recallMemories(context, { ...input, filter, as_of, known_at });
    return { results: results.map((result) => withAge(result, now)) };
  },

  render: ({ results }) => results.map((result) => renderMemory(result)).join("\n") || "Nothing was found.",
});
