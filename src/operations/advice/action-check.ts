import { z } from "zod";
import { adviceOf, DEFAULT_LIMIT, matchCall } from "../../advice/index.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { advise, describeCase } from "../../gate/index.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, placeFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

export const actionCheck = defineOperation({
  name: "action_check",
  summary: "Check a tool call that is about to run against the lessons that apply here.",
  role: "reader",
  input: z.strictObject({
    tool: identifier.describe('"shell" for a command'),
    input: z.unknown().describe("The call's input, such as { command }"),
    confirm: z.record(z.string(), z.boolean()).optional().describe("Answers to conditions written in prose"),
    ...ownerFields,
    ...placeFields,
  }),
  output: z.object({
    cautions: z.array(z.object({ id: z.string(), title: z.string(), advice: z.string() })),
    receipt: z.string().optional().describe("For outcome_report, when a lesson was involved"),
  }),
  command: { words: "action", positional: ["tool", "input"] },

  async handle(context, { tool, input, confirm, ...whereabouts }) {
    // The request is recorded, and must be filed under a project that can later be erased.
    const { owner, environment } = await locate(context, whereabouts, "write");
    const call = { tool, input };
    const { offered, receipt } = await advise(context, {
      ...{ kind: "call", owner, environment, confirm, limit: DEFAULT_LIMIT },
      query: describeCase({ call }),
      score: (lesson: LessonContent) => Number(matchCall(lesson, call)),
    });
    const cautions = offered.map((lesson) => ({
      id: lesson.id,
      title: lesson.title,
      advice: adviceOf(lesson),
    }));
    return { cautions, ...(receipt && { receipt }) };
  },

  render: ({ cautions }) =>
    cautions
      .map(({ id, title, advice }) =>
        frame(`lesson ${id}`, title.endsWith(advice) ? title : `${title}\n${advice}`),
      )
      .join("\n") || "No lesson speaks against this call.",
});
