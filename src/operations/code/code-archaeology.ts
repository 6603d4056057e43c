import { z } from "zod";
import { codeChangeSchema, rejectedApproachSchema } from "../../core/records/code-change.ts";
import { count } from "../../core/wording.ts";
import { describeHistory, excavate, openRepository } from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";
import { identifier, projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const codeArchaeology = defineOperation({
  name: "code_archaeology",
  summary:
    "Before changing a file or symbol, see why it is as it is: intents, constraints, rejected approaches, reverts.",
  role: "reader",
  input: z
    .strictObject({
      file: identifier.optional(),
      symbol: identifier.optional(),
      limit: z.int().min(1).default(20),
      ...projectFields,
    })
    .refine(({ file, symbol }) => file !== undefined || symbol !== undefined, "give a file or a symbol"),
  output: z.object({
    chain: z.array(codeChangeSchema.extend({ reverted_by: z.string().nullable() })),
    omitted: z.number().describe("Older changes beyond the limit. The other fields count them too"),
    last_intents: z.array(z.string()),
    rolled_back: z.boolean(),
    constraints: z.array(z.string()),
    rejected: z.array(rejectedApproachSchema),
  }),
  command: { words: "code history", positional: ["file"] },

  async handle(context, input) {
    const { file, symbol, limit } = input;
    const { filter } = await locate(context, input, "read");
    const { chain, ...findings } = await excavate(context, {
      file,
      symbol,
      filter,
      repository: openRepository(context, input.cwd),
    });
    return { chain: chain.slice(0, limit), omitted: Math.max(chain.length - limit, 0), ...findings };
  },

  render(history) {
    if (history.chain.length === 0) return "No change to it is known.";
    const more = history.omitted > 0 ? `\n${count(history.omitted, "older change")} left out.` : "";
    return `${frame("change history, unreviewed", describeHistory(history))}${more}`;
  },
});
