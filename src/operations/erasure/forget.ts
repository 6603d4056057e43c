import { z } from "zod";
import type { Warning } from "../../core/errors.ts";
import type { Purge } from "../../core/ports/erasure-records.ts";
import { count } from "../../core/wording.ts";
import { countsOf, erase, planErasure } from "../../erasure/index.ts";
import { identifier } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { selectionOf } from "./selection.ts";

const SELECTORS = ["id", "user_id", "agent_id", "session_id", "project"] as const;

const LEFTOVERS: Record<Exclude<Purge, "rewritten">, Warning> = {
  in_use: {
    code: "bytes_remain",
    message:
      "The records are erased, but another process is reading the store, so old pages remain in its files. Repeat this call once that has finished.",
  },
  no_room: {
    code: "bytes_remain",
    message:
      "The records are erased, but the disk has no room to rebuild the store, so old pages remain in its files. Free twice the store's size, and repeat this call.",
  },
  too_large: {
    code: "not_compacted",
    message:
      "The records are erased and overwritten, but fragments may remain in unused parts of this large store. Repeat the call with compact to rebuild it; writers wait meanwhile.",
  },
  server: {
    code: "not_compacted",
    message:
      "The records are erased. PostgreSQL keeps their bytes until VACUUM FULL, and in its log and backups.",
  },
};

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

  async handle(context, { dry_run, compact, ...named }) {
    const selection = await selectionOf(context, named);
    const plan = await (dry_run ? planErasure : erase)(context, selection);
    if (!dry_run) {
      const purge = await context.store.erasures.purge({ force: compact });
      if (purge !== "rewritten") context.warn(LEFTOVERS[purge]);
    }
    const records = countsOf(plan);
    const erased = Object.values(records).reduce((sum, each) => sum + each);
    return { erased, dry_run, records, lesson_ids: plan.lessons };
  },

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
