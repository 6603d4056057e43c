import { z } from "zod";
import { count } from "../../core/wording.ts";
import { expireDue } from "../../gate/index.ts";
import { projectFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const storeTotals = defineOperation({
  name: "store_totals",
  summary: "Count what has been captured, and the lessons in use and waiting.",
  role: "reader",
  input: z.strictObject(projectFields),
  output: z.object({
    memories: z.number(),
    sessions: z.number(),
    tool_calls: z.number(),
    last_recorded_at: z.string().nullable(),
    lessons: z.object({ candidate: z.number(), canary: z.number(), active: z.number() }),
  }),

  async handle(context, input) {
    await expireDue(context);
    const { lessons, totals } = context.store;
    const { project_id } = (await locate(context, input, "read")).filter;
    return {
      ...(await totals.captured({ project_id })),
      lessons: {
        candidate: await lessons.count({ project_id, status: "candidate" }),
        canary: await lessons.count({ project_id, status: "canary" }),
        active: await lessons.count({ project_id, status: "active" }),
      },
    };
  },

  render: ({ memories, sessions, tool_calls, last_recorded_at, lessons: { candidate, canary, active } }) =>
    [
      last_recorded_at === null
        ? "Nothing has been captured yet. Try `hardwon learn`, or `hardwon init`."
        : `Captured ${count(memories, "memory", "memories")}, with ${count(tool_calls, "tool call")}, in ${count(sessions, "session")}; the last at ${last_recorded_at}.`,
      `Lessons: ${active} active, ${canary} on trial, ${candidate} waiting${candidate > 0 ? " for `hardwon review`" : ""}.`,
    ].join("\n"),
});
