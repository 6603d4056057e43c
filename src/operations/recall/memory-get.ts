import { z } from "zod";
import { getMemory } from "../../memory/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { agedMemorySchema } from "./fields.ts";
import { renderMemory, withAge } from "./render-memory.ts";

export const memoryGet = defineOperation({
  name: "memory_get",
  summary: "Read one memory in full, with the ids of what it came from and of what was derived from it.",
  role: "reader",
  input: z.strictObject({ id: identifier, ...ownerFields }),
  output: agedMemorySchema.extend({
    links: z.object({ sources: z.array(z.string()), derived: z.array(z.string()) }),
  }),
  command: { words: "get", positional: ["id"] },

  async handle(context, input) {
    const { filter } = await locate(context, input, "read");
    return withAge(await getMemory(context, input.id, filter), context.now());
  },

  render({ links, ...memory }) {
    const lines = [renderMemory(memory)];
    if (links.sources.length > 0) lines.push(`Drawn from: ${links.sources.join(", ")}`);
    if (links.derived.length > 0) lines.push(`Source of: ${links.derived.join(", ")}`);
    return lines.join("\n");
  },
});
