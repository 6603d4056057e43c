import { z } from "zod";
import { approveExtractor } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { decisionFields, extractorViewSchema, renderExtractor, viewExtractor } from "./extractor-view.ts";

export const extractorApprove = defineOperation({
  name: "extractor_approve",
  summary: "Let an extractor that passed evaluation take a share of writes, as a canary.",
  role: "maintainer",
  input: z.strictObject({
    ...decisionFields,
    share: z.number().gt(0).max(1).default(0.5).describe("The share of writes that it takes"),
  }),
  output: extractorViewSchema,
  command: { words: "extractor approve", positional: ["version"] },
  handle: async (context, input) => viewExtractor(context, await approveExtractor(context, input)),
  render: renderExtractor,
});
