import { z } from "zod";
import { sessionSummarySchema } from "../../core/records/summary.ts";
import { findSession, findVersion, presentVersion } from "../../memory/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderSummary } from "./render-summary.ts";

export const summaryGet = defineOperation({
  name: "summary_get",
  summary: "Read a session's summary as it was last written, or an earlier version.",
  role: "reader",
  input: z.strictObject({
    ...ownerFields,
    session_id: identifier,
    version: z.int().min(1).optional().describe("The newest by default"),
  }),
  output: sessionSummarySchema.extend({
    versions: z.array(z.object({ version: z.int(), recorded_at: z.string() })),
  }),
  command: { words: "summary get", positional: ["session_id", "version"] },

  async handle(context, input) {
    const { filter } = await locate(context, input, "read");
    const session = await findSession(context, input.session_id, filter);
    const stored = await findVersion(context, session, input.version);
    const versions = await context.store.summaries.versions(session);
    const isNewest = stored.version === versions.at(-1)?.version;
    return { ...(await presentVersion(context, session, stored, isNewest)), versions };
  },

  render: renderSummary,
});
