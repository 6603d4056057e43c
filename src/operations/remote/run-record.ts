import { z } from "zod";
import { environmentSchema } from "../../core/records/environment.ts";
import { RUN_OUTCOMES } from "../../core/records/run.ts";
import { count } from "../../core/wording.ts";
import { recordRun } from "../../memory/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { locate } from "../locate.ts";
import { defineOperation } from "../operation.ts";

const time = z.iso.datetime({ precision: 3 });
const event = { key: identifier, fingerprint: identifier.exactOptional(), at: time.exactOptional() };

const eventSchema = z.discriminatedUnion("type", [
  z.strictObject({
    ...event,
    type: z.literal("message"),
    role: z.enum(["user", "assistant"]),
    text: z.string(),
  }),
  z.strictObject({
    ...event,
    type: z.literal("step"),
    tool: z.string(),
    input: z.unknown(),
    output: z.string(),
    ok: z.boolean(),
    exit_code: z.int().exactOptional(),
    aborted: z.boolean().exactOptional(),
    pending: z.boolean().exactOptional(),
  }),
]);

export const runRecord = defineOperation({
  name: "run_record",
  summary:
    "Store a run, or its next part, that a client read from a transcript on its own computer. Repeats add nothing.",
  role: "agent",
  input: z.strictObject({
    project: ownerFields.project,
    user_id: ownerFields.user_id,
    agent_id: ownerFields.agent_id,
    session_id: identifier,
    source: identifier,
    task: z.string(),
    task_class: z.string().exactOptional(),
    approach: z.string().exactOptional(),
    outcome: z.enum(RUN_OUTCOMES),
    environment: environmentSchema,
    started_at: time.exactOptional(),
    thread: z.string().exactOptional(),
    label: z.string().exactOptional(),
    named_by: z.enum(["task", "nothing"]).exactOptional(),
    events: z.array(eventSchema),
  }),
  output: z.object({
    id: z.string().optional(),
    change: z.enum(["created", "updated", "none"]),
    tool_calls: z.number(),
    failed_calls: z.number(),
  }),

  // `recordRun` masks what it stores, and knows that an event's `key` is no secret.
  masksItself: true,

  async handle(context, { project: name, user_id, agent_id, ...run }) {
    const { project } = await locate(context, { project: maskDeep(name) }, "write");
    return recordRun(context, { ...run, project: {} }, { project, user_id, agent_id });
  },

  render: ({ change, tool_calls }) =>
    change === "none" ? "The run held nothing new." : `Stored ${count(tool_calls, "tool call")}.`,
});
