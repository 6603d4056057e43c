import { z } from "zod";
import { HardwonError } from "../../core/errors.ts";
import { count } from "../../core/wording.ts";
import { embedBacklog } from "../../memory/index.ts";
import { ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const memoryEmbed = defineOperation({
  name: "memory_embed",
  summary: "Embed the memories that have no vector of the current embedder. An interrupted run resumes.",
  role: "maintainer",
  input: z.strictObject({
    prune: z
      .boolean()
      .default(false)
      .describe("Once every memory is embedded, delete other embedders' vectors"),
    ...ownerFields,
  }),
  output: z.object({ model: z.string(), embedded: z.number(), pending: z.number(), pruned: z.number() }),
  command: { words: "embed" },
  storeWide: (input) => input.project === undefined && input.cwd === undefined,

  async handle(context, input) {
    const { embedder, store } = context;
    if (!embedder) {
      throw new HardwonError(
        "invalid_input",
        "No embedder is configured.",
        'Set embedder to "local" or to an endpoint.',
      );
    }
    const { filter } = await locate(context, input, "read");
    if (input.prune && Object.values(filter).some((value) => typeof value === "string")) {
      throw new HardwonError(
        "invalid_input",
        "prune covers the whole store, so it takes no owner.",
        "Leave the owner out.",
      );
    }
    const progress = await embedBacklog(context, embedder, filter);
    const pruned =
      input.prune && progress.pending === 0 ? await store.search.dropOtherVectors(embedder.name) : 0;
    return { model: embedder.name, ...progress, pruned };
  },

  render({ model, embedded, pending, pruned }) {
    const lines = [`Embedded ${count(embedded, "memory", "memories")} with ${model}.`];
    if (pending > 0)
      lines.push(`${count(pending, "memory is", "memories are")} still waiting. Run it again to resume.`);
    if (pruned > 0) lines.push(`Deleted ${count(pruned, "vector")} of other embedders.`);
    return lines.join("\n");
  },
});
