import { z } from "zod";
import { codeChangeSchema, rejectedApproachSchema } from "../../core/records/memory.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const historySchema = z.object({
  chain: z.array(
    codeChangeSchema.extend({ reverted_by: z.string().nullable(), project: z.string().nullable() }),
  ),
  read_git: z.boolean().describe("Whether cwd is in a git repository, whose commits are then included"),
  omitted: z.number().describe("Older changes beyond the limit. The other fields count them too"),
  last_intents: z.array(z.string()),
  rolled_back: z.boolean(),
  constraints: z.array(z.string()),
  rejected: z.array(rejectedApproachSchema),
});

type History = z.infer<typeof historySchema>;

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
  output: historySchema,
  command: { words: "code history", positional: ["file"] },

  render(history) {
    if (history.chain.length === 0) return "No change to it is known.";
    const more = history.omitted > 0 ? `\n${count(history.omitted, "older change")} left out.` : "";
    return `${frame("change history, unreviewed", describeHistory(history))}${more}`;
  },
});

/** A list, or its only item. */
const listOf = (item: z.ZodString) =>
  z.preprocess((value) => (typeof value === "string" ? [value] : value), z.array(item));

export const codeChangeRecord = defineOperation({
  name: "code_change_record",
  summary: "Record why you changed some code, what must stay true, and what you tried and rejected.",
  role: "agent",
  input: z.strictObject({
    files: listOf(identifier).refine((files) => files.length > 0, "name at least one file"),
    symbols: listOf(identifier).optional(),
    intent: wording,
    constraints: listOf(wording).optional().describe("What a later change must not break"),
    impact: listOf(wording).optional(),
    rejected: z.array(z.strictObject({ approach: wording, reason: wording })).optional(),
    commit: identifier.optional(),
    reverts: identifier.optional().describe("The id of the change that this undoes"),
    observation_date: wording.optional(),
    ...ownerFields,
  }),
  output: z.object({ id: z.string() }),
  command: { words: "code record", positional: ["intent", "files"] },

  render: ({ id }) => `Recorded the change as ${id}.`,
});

/** A history in plain lines, what must not be undone first. The caller frames it. */
function describeHistory({ chain, constraints, rejected }: History): string {
  return [
    ...constraints.map((constraint) => `Constraint: ${constraint}`),
    ...rejected.map(({ approach, reason }) => `Rejected: ${approach} (${reason})`),
    ...chain.map(describeLink),
  ].join("\n");
}

function describeLink({
  id,
  source,
  origin,
  observation_date,
  intent,
  reverted_by,
}: History["chain"][number]): string {
  const from = source === "git" ? `commit message, ${id.slice(0, 8)}` : `${origin}, ${id}`;
  return `${observation_date.slice(0, 10)} ${intent} (${from})${reverted_by ? " [reverted]" : ""}`;
}
