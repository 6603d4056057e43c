import { z } from "zod";
import { markOutdated } from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { agedMemorySchema, kindsField } from "./fields.ts";
import { renderMemory, withAge } from "./render-memory.ts";

export const memoryList = defineOperation({
  name: "memory_list",
  summary: "List memories a page at a time, the last written first.",
  role: "reader",
  input: z.strictObject({
    limit: z.int().min(1).max(1000).default(50),
    cursor: z
      .string()
      .regex(/^\d{1,15}$/, "must be the next_cursor of an earlier page")
      .optional()
      .describe("The next_cursor of the page before"),
    kinds: kindsField,
    ...ownerFields,
  }),
  output: z.object({
    memories: z.array(agedMemorySchema),
    next_cursor: z.string().nullable().describe("Null on the last page"),
  }),
  command: { words: "memories" },

  async handle(context, { limit, cursor, kinds, ...whereabouts }) {
    const { filter } = await locate(context, whereabouts, "read");
    const before = cursor === undefined ? undefined : Number(cursor);
    const found = await context.store.memories.list({
      ...filter,
      kinds,
      before,
      newest_first: true,
      limit: limit + 1,
    });
    const page = await markOutdated(context, found.slice(0, limit), filter);
    return {
      memories: page.map((memory) => withAge(memory, context.now())),
      next_cursor: found.length > limit ? String(page.at(-1)?.sequence) : null,
    };
  },

  render({ memories, next_cursor }) {
    if (memories.length === 0) return "No memories.";
    const more = next_cursor === null ? [] : [`There are more: pass the cursor ${next_cursor}.`];
    return [...memories.map((memory) => renderMemory(memory)), ...more].join("\n");
  },
});
