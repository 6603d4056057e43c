import { z } from "zod";
import { promoteExtractor } from "../../gate/index.ts";
import { defineOperation } from "../operation.ts";
import { decisionFields, extractorViewSchema, renderExtractor, viewExtractor } from "./extractor-view.ts";

export const extractorPromote = defineOperation({
  name: "extractor_promote",
  summary: "Let a canary extractor take every write, in place of the active one.",
  role: "maintainer",
  input: z.strictObject({
    ...decisionFields,
    force: z.boolean().default(false).describe("Even if it has not shown that it works; needs a reason"),
  }),
  output: extractorViewSchema,
  command: { words: "extractor promote", positional: ["version"] },
  handle: async (context, input) => viewExtractor(context, await promoteExtractor(context, input)),
  render: renderExtractor,
});
