import { z } from "zod";
import { count, size } from "../../core/wording.ts";
import { identifier, ownerFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const SELECTORS = ["id", "user_id", "agent_id", "session_id", "project"] as const;

export const forget = defineOperation({
  name: "forget",
  summary:
    "Erase a memory, user, session or project and all that was derived from it. It only previews unless dry_run is false.",
  role: "maintainer",
  input: z
    .strictObject({
      id: identifier.optional().describe("A memory, run or lesson"),
      user_id: identifier.optional(),
      agent_id: identifier.optional(),
      session_id: identifier.optional(),
      project: identifier
        .optional()
        .describe("Alone, the whole project. Beside another field, it narrows that"),
      dry_run: z.boolean().default(true),
      compact: z.boolean().default(false).describe("Rebuild the store's file however large it is"),
    })
    // In the schema, since a token that is limited to one project has it filled in before the handler runs.
    .refine(
      (input) => SELECTORS.some((field) => input[field] !== undefined),
      `name what to erase, with one of ${SELECTORS.join(", ")}`,
    ),
  output: z.object({
    erased: z.number().describe("How many records were erased, or would be"),
    dry_run: z.boolean(),
    records: z.object({
      memories: z.number(),
      runs: z.number(),
      lessons: z.number(),
      uses: z.number().describe("Requests for lessons, and their outcomes"),
    }),
    lesson_ids: z.array(z.string()).describe("The lessons that go, with all their versions"),
  }),
  command: { words: "forget", positional: ["id"] },
  storeWide: () => true,

  render({ erased, dry_run, records, lesson_ids }) {
    if (erased === 0) return "Nothing matches, so there is nothing to erase.";
    const parts = [
      count(records.memories, "memory", "memories"),
      count(records.runs, "run"),
      count(records.lessons, "lesson"),
      count(records.uses, "use of a lesson", "uses of lessons"),
    ];
    return [
      `${dry_run ? "Would erase" : "Erased"} ${count(erased, "record")}: ${parts.join(", ")}.`,
      ...(lesson_ids.length > 0 ? [`Lessons: ${lesson_ids.join(", ")}`] : []),
      ...(dry_run
        ? ["Nothing has changed. To erase them, repeat this with --no-dry-run (dry_run: false)."]
        : []),
    ].join("\n");
  },
});

export const retract = defineOperation({
  name: "retract",
  summary:
    "Hide a memory or a session for good, with what was drawn from it, and flag the lessons that rest on it.",
  role: "maintainer",
  input: z
    .strictObject({
      id: identifier.optional().describe("A memory, as recall printed it"),
      session_id: identifier.optional(),
      project: identifier.optional().describe("Only within this project"),
      user_id: identifier.optional().describe("Only this user's"),
    })
    .refine(
      ({ id, session_id }) => (id ?? session_id) !== undefined,
      "name an id or a session_id to retract",
    ),
  output: z.object({
    retracted: z.number().describe("How many memories were hidden"),
    memory_ids: z.array(z.string()),
    flagged: z.array(z.string()).describe("The lessons that lost evidence"),
  }),
  command: { words: "retract", positional: ["id"] },
  storeWide: () => true,

  render: ({ retracted, flagged }) =>
    [
      retracted === 0 ? "It was retracted already." : `Retracted ${count(retracted, "memory", "memories")}.`,
      ...flagged.map((id) => `${id} lost evidence, and is flagged for review.`),
    ].join("\n"),
});

export const prune = defineOperation({
  name: "prune",
  summary:
    "Drop the output of old tool calls that no lesson, precedent or summary cites, and return the space. The calls stay.",
  role: "maintainer",
  input: z.strictObject({
    before: wording.describe('A date, or words such as "90 days ago"'),
    project: ownerFields.project.describe("The default is every project"),
    dry_run: z.boolean().default(true).describe("Only count"),
  }),
  output: z.object({
    pruned: z.number().describe("Tool calls that lose their output"),
    bytes: z.number().describe("Of that output, before compression"),
    dry_run: z.boolean(),
  }),
  command: { words: "prune" },
  storeWide: ({ project }) => project === undefined,

  render({ pruned, bytes, dry_run }) {
    if (pruned === 0) return "No tool output from before then can be dropped.";
    const what = `the output of ${count(pruned, "tool call")} (${size(bytes)})`;
    return dry_run
      ? `Would drop ${what}.\nNothing has changed. To drop it, repeat this with --no-dry-run (dry_run: false).`
      : `Dropped ${what}.`;
  },
});
