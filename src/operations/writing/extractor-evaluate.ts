import { z } from "zod";
import { evaluateExtractor } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { extractorViewSchema, renderExtractor, viewExtractor } from "./extractor-view.ts";

export const extractorEvaluate = defineOperation({
  name: "extractor_evaluate",
  summary:
    "Run the configured model over a fixed set of texts, which it must pass before it can be approved.",
  role: "maintainer",
  input: z.strictObject({}),
  output: extractorViewSchema,
  command: { words: "extractor evaluate" },
  handle: async (context) => viewExtractor(context, await evaluateExtractor(context)),
  render: (view) => [renderExtractor(view), ...(view.evaluation?.findings ?? [])].join("\n  "),
});
