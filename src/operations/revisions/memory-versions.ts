import { z } from "zod";
import { memorySchema } from "../../core/records/memory.ts";
import { versionsOf } from "../../memory/index.ts";
import { frame } from "../../screening/index.ts";
import { identifier, projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const memoryVersions = defineOperation({
  name: "memory_versions",
  summary: "List every version of a memory, oldest first. Once it is retracted, their words are left out.",
  role: "reader",
  input: z.strictObject({ id: identifier, project: projectFields.project }),
  output: z.object({ versions: z.array(memorySchema), retracted_at: z.string().nullable() }),

  async handle(context, { id, project }) {
    const { filter } = await locate(context, { project }, "read");
    const stored = await versionsOf(context, id, filter.project_id);
    const last = stored.at(-1) ?? stored[0];
    const stands = last.state === "visible";
    const versions = stored.map((version) => ({
      ...version,
      outdated: version !== last,
      ...((!stands || version.state === "retracted") && { text: "", metadata: {} }),
    }));
    if (stands) return { versions, retracted_at: null };

    const events = await context.store.audit.list({ subject_id: stored[0].id });
    return {
      versions,
      retracted_at: events.findLast(({ action }) => action === "retracted")?.at ?? last.recorded_at,
    };
  },

  render: ({ versions, retracted_at }) =>
    retracted_at === null
      ? versions.map(({ id, recorded_at, text }) => frame(`${id}, ${recorded_at}`, text)).join("\n")
      : "It is retracted.",
});
