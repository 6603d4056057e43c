import { z } from "zod";
import { environmentSchema } from "../../core/records/environment.ts";
import { RUN_OUTCOMES } from "../../core/records/run.ts";
import { spanSchema } from "../../core/records/span.ts";
import { count } from "../../core/wording.ts";
import { identifier, ownerFields, placeFields, wording } from "../fields.ts";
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

const recordingSchema = z.object({
  id: z.string().optional(),
  change: z.enum(["created", "updated", "none"]),
  tool_calls: z.number(),
  failed_calls: z.number(),
});

export const traceRecord = defineOperation({
  name: "trace_record",
  summary:
    "Store spans of traces, and record each trace as part of its session's run once it is known whose it is.",
  role: "agent",
  audience: "internal",
  input: z.strictObject({
    project: ownerFields.project,
    user_id: ownerFields.user_id,
    spans: z.array(spanSchema),
    ended: z.array(identifier).optional().describe("Traces of which no more spans will come"),
  }),
  output: z.object({ recordings: z.array(recordingSchema.extend({ session_id: z.string() })) }),
  masksItself: true,
  // Spans name their own projects.
  storeWide: ({ project }) => project === undefined,

  render: ({ recordings }) => `Recorded ${count(recordings.length, "trace")}.`,
});

export const runRecord = defineOperation({
  name: "run_record",
  summary:
    "Store a run, or its next part, that a client read from a transcript on its own computer. Repeats add nothing.",
  role: "agent",
  audience: "internal",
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
    forked_from: z.array(identifier).max(100).exactOptional(),
    named_by: z.enum(["task", "nothing"]).exactOptional(),
    void_keys: z.array(identifier).exactOptional(),
    events: z.array(eventSchema),
  }),
  output: recordingSchema,

  // `recordRun` masks what it stores, and knows that an event's `key` is no secret.
  masksItself: true,

  render: ({ change, tool_calls }) =>
    change === "none" ? "The run held nothing new." : `Stored ${count(tool_calls, "tool call")}.`,
});

export const stepSchema = z.strictObject({
  tool: identifier.describe('"shell" for a command'),
  input: z.unknown().optional().describe("For a command, { command }"),
  output: z.unknown().optional(),
  ok: z.boolean(),
  exit_code: z.int().optional(),
  aborted: z.boolean().optional().describe("Refused or interrupted"),
});

export const trajectoryRecord = defineOperation({
  name: "trajectory_record",
  summary:
    "Record a task's tool calls and outcome, failures included, so that lessons can be learned from them.",
  role: "agent",
  input: z.strictObject({
    ...ownerFields,
    ...placeFields,
    session_id: identifier,
    task: wording,
    task_class: identifier.optional().describe("The kind of task"),
    approach: z.string().optional(),
    steps: z.array(stepSchema),
    outcome: z.enum(RUN_OUTCOMES),
    observation_date: z.string().optional().describe("When it happened"),
  }),
  output: z.object({ id: z.string() }),
  command: { words: "record" },

  render: ({ id }) => `Recorded as ${id}.`,
});

const path = z.string().min(1, "must not be empty");

export const transcriptImport = defineOperation({
  name: "transcript_import",
  summary: "Import agent transcripts, in formats detected by content. Only what is new is added.",
  role: "agent",
  // No `cwd`: the folder that an import is started in says nothing about where its runs took place.
  input: z.strictObject({
    paths: z.array(path).optional().describe("Files or folders. Left out, your coding agents' history"),
    outcomes: path.optional().describe("A CSV or JSON file of verdicts"),
    project: ownerFields.project.describe("Overrides each run's own project"),
    user_id: ownerFields.user_id,
    agent_id: ownerFields.agent_id,
  }),
  output: z.object({
    runs: z.number(),
    tool_calls: z.number(),
    failed_calls: z.number(),
    duplicates: z.number().describe("Runs that held nothing new"),
    updated: z.number().describe("Runs that have grown"),
    verdicts: z.number().describe("Runs whose outcome the file of verdicts changed"),
    skipped: z.array(z.object({ path: z.string(), reason: z.string() })),
  }),
  command: { words: "transcripts", positional: ["paths"] },

  render: ({ runs, tool_calls, duplicates, updated, verdicts, skipped }) =>
    [
      `Imported ${count(runs, "new run")} and ${count(tool_calls, "tool call")}.`,
      updated > 0 && `${count(updated, "run")} had grown.`,
      duplicates > 0 && `${count(duplicates, "run")} held nothing new.`,
      verdicts > 0 && `${count(verdicts, "run")} got a verdict.`,
      ...skipped.map((skip) => `Skipped ${skip.path}: ${skip.reason}`),
    ]
      .filter(Boolean)
      .join("\n"),
});
