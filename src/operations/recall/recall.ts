import { z } from "zod";
import { type ScoreExplanation, scoreExplanationSchema } from "../../core/records/memory.ts";
import { excerpt } from "../../core/wording.ts";
import { recallMemories } from "../../memory/index.ts";
import { readDate } from "../../text/index.ts";
import { ownerFields, wording } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { agedMemorySchema, kindsField } from "./fields.ts";
import { renderMemory, withAge } from "./render-memory.ts";

/** A tool's output can run to pages, and its id leads to the rest. */
const LONGEST_SHOWN = 1500;

export const recall = defineOperation({
  name: "recall",
  summary: "Find what was said, done or learned, best match first.",
  role: "reader",
  input: z.strictObject({
    query: wording.describe("A question, keywords or an error's text"),
    limit: z.int().min(1).max(100_000).default(10),
    max_tokens: z.int().min(1).optional().describe("The most text to return"),
    kinds: kindsField,
    as_of: wording.optional().describe("What held at this date"),
    known_at: wording.optional().describe("What had been recorded by this date"),
    explain: z.boolean().optional().describe("Say how each score came about"),
    ...ownerFields,
  }),
  output: z.object({
    results: z.array(
      agedMemorySchema.extend({ score: z.number(), explanation: scoreExplanationSchema.optional() }),
    ),
  }),
  command: { words: "recall", positional: ["query"] },

  async handle(context, input) {
    const now = context.now();
    // A day or a month is meant with all of it.
    const as_of = input.as_of && (await readDate("as_of", input.as_of, now)).end;
    const known_at = input.known_at && (await readDate("known_at", input.known_at, now)).end;
    const { filter } = await locate(context, input, "read");
    const results = await recallMemories(context, { ...input, filter, as_of, known_at });
    return { results: results.map((result) => withAge(result, now)) };
  },

  render({ results }) {
    if (results.length === 0) return "No memory matches.";
    const lines = results.flatMap(({ score, explanation, ...memory }) => {
      const long = memory.text.length > LONGEST_SHOWN;
      const text = long ? excerpt(memory.text, LONGEST_SHOWN) : memory.text;
      const notes = [`score ${score.toFixed(2)}`, ...(long ? ["cut short: memory_get has it all"] : [])];
      return [renderMemory({ ...memory, text }, ...notes), ...(explanation ? [inWords(explanation)] : [])];
    });
    return lines.join("\n");
  },
});

function inWords({ matched, factors, ...parts }: ScoreExplanation): string {
  const amounts = Object.entries(parts).flatMap(([name, value]) =>
    value ? [`${name} ${value.toFixed(2)}`] : [],
  );
  const multipliers = Object.entries(factors).map(([name, value]) => `${name} ×${value.toFixed(2)}`);
  return `  Matched ${matched.join(", ") || "no word"}; ${[...amounts, ...multipliers].join(", ")}.`;
}
