import { z } from "zod";
import { inTransaction } from "../../core/context.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { count } from "../../core/wording.ts";
import { creditSession, recordDelivery } from "../../gate/index.ts";
import { recordRun, resolveProject } from "../../memory/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { identifier, projectFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { runRecord } from "../remote/run-record.ts";
import { guidanceFields } from "./guidance-fields.ts";

const identitySchema = z.strictObject({
  remote: z.string().optional(),
  root_commit: z.string().optional(),
  path: z.string().optional(),
});

export const sessionRecord = defineOperation({
  name: "session_record",
  summary:
    "For hooks and harnesses only: store what a session did and was shown, and credit its lessons. Exit codes given here count as verified. Repeats add nothing.",
  role: "agent",
  input: z.strictObject({
    project: projectFields.project,
    identity: identitySchema
      .optional()
      .describe("What the session's folder revealed, when no project is named"),
    session_id: identifier,
    source: identifier,
    thread: z.string().exactOptional(),
    environment: environmentSchema.default({}),
    events: runRecord.input.shape.events.default([]),
    deliveries: z
      .array(z.strictObject({ ...guidanceFields, receipt: identifier, at: z.iso.datetime({ precision: 3 }) }))
      .default([]),
  }),
  output: z.object({ project: z.string().nullable(), tool_calls: z.number() }),
  // An event's `key` looks like a secret, and masking it would make all events one.
  masksItself: true,

  async handle(outer, { project: name, identity, deliveries, ...run }) {
    const project = await resolveProject(
      outer,
      maskDeep(name === undefined ? (identity ?? {}) : { name }),
      "write",
    );
    const { session_id, events } = run;
    const owner = { project_id: project?.id ?? null, user_id: null, agent_id: null, session_id };
    const task =
      events.flatMap((event) => (event.type === "message" && event.role === "user" ? event.text : []))[0] ??
      "";

    return inTransaction(outer, async (context) => {
      const whole = {
        ...run,
        task,
        outcome: "unknown",
        project: {},
        ...(events[0]?.at && { started_at: events[0].at }),
      } as const;
      const tool_calls = events.length === 0 ? 0 : (await recordRun(context, whole, { project })).tool_calls;
      for (const delivered of deliveries) await recordDelivery(context, owner, maskDeep(delivered));
      if (events.some(({ type }) => type === "step")) await creditSession(context, session_id);
      return { project: project?.name ?? null, tool_calls };
    });
  },

  render: ({ tool_calls }) => `Stored ${count(tool_calls, "tool call")}.`,
});
