import { z } from "zod";
import { defineOperation } from "../operation.ts";
import { extractorViewSchema, renderExtractor, viewExtractor } from "./extractor-view.ts";

export const extractorList = defineOperation({
  name: "extractor_list",
  summary:
    "List each model and prompt that has extracted facts or is waiting to, with its standing at the gate.",
  role: "reader",
  input: z.strictObject({}),
  output: z.object({ extractors: z.array(extractorViewSchema) }),
  command: { words: "extractor list" },

  async handle(context) {
    const extractors = await context.store.extractions.extractors();
    return {
      extractors: await Promise.all(extractors.map((extractor) => viewExtractor(context, extractor))),
    };
  },

  render: ({ extractors }) =>
    extractors.map(renderExtractor).join("\n") || "No model has extracted anything yet.",
});
