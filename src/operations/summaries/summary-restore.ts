import { z } from "zod";
import { sessionSummarySchema } from "../../core/records/summary.ts";
import { embedPending, findSession, presentVersion, restoreVersion } from "../../memory/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";
import { renderSummary } from "./render-summary.ts";

export const summaryRestore = defineOperation({
  name: "summary_restore",
  summary: "Bring back an earlier version of a session's summary, as a new version.",
  role: "maintainer",
  input: z.strictObject({ ...ownerFields, session_id: identifier, version: z.int().min(1) }),
  output: sessionSummarySchema,
  command: { words: "summary restore", positional: ["session_id", "version"] },

  async handle(context, input) {
    const { filter } = await locate(context, input, "read");
    const session = await findSession(context, input.session_id, filter);
    const restored = await restoreVersion(context, session, input.version);
    await embedPending(context, await context.store.memories.get([restored.memory_id]));
    return presentVersion(context, session, restored, true);
  },

  render: renderSummary,
});
