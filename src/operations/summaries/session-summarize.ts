import { z } from "zod";
import { sessionSummarySchema } from "../../core/records/summary.ts";
import { findSession, summarizeSession } from "../../memory/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderSummary } from "./render-summary.ts";

export const sessionSummarize = defineOperation({
  name: "session_summarize",
  summary:
    "Summarise a session's goal, constraints, decisions, open items, artefacts, failures and preferences, with quotes.",
  role: "agent",
  input: z.strictObject({
    ...ownerFields,
    session_id: identifier,
    rebuild: z.boolean().default(false).describe("Read the whole session again"),
  }),
  output: sessionSummarySchema,
  command: { words: "summarize", positional: ["session_id"] },

  async handle(context, input) {
    const { filter } = await locate(context, input, "read");
    return summarizeSession(context, await findSession(context, input.session_id, filter), input.rebuild);
  },

  render: renderSummary,
});
