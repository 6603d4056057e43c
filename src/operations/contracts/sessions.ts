import { z } from "zod";
import { BRIEFING_TOKENS, OCCASIONS, type Occasion } from "../../core/records/delivery.ts";
import { environmentSchema } from "../../core/records/environment.ts";
import { type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import { count, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, placeFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { guidanceFields, itemSchema } from "./advice.ts";
import { contentHash, referenceFields } from "./lessons.ts";
import { renderLessonLine } from "./render-lesson.ts";
import { runRecord } from "./runs.ts";

const budgetField = z.int().min(1).default(BRIEFING_TOKENS).describe("The briefing's budget");

export const leftOutSchema = itemSchema.extend({
  title: z.string(),
  reason: z.enum(["over_budget", "unrelated", "blocked"]),
  detail: z.string().optional(),
});

export const briefing = defineOperation({
  name: "briefing",
  summary: "Get the rules, open items and lessons to start work with, whole and within a budget of tokens.",
  role: "reader",
  input: z.strictObject({
    query: wording.optional().describe("A task. With it, only pinned lessons and those about it are given"),
    max_tokens: budgetField,
    explain: z.boolean().default(false).describe("Say why each of the others was left out"),
    ...ownerFields,
    ...placeFields,
  }),
  output: z.object({
    text: z.string().describe("For the agent's context. Empty when there is nothing to say"),
    tokens: z.number(),
    included: z.array(itemSchema.extend({ title: z.string(), pinned: z.boolean() })),
    omitted: z.number().describe("How many were left out, for any reason"),
    left_out: z.array(leftOutSchema).optional(),
  }),
  command: { words: "briefing", positional: ["query"] },

  render({ text, omitted, left_out = [] }) {
    const reasons = left_out.map(
      ({ id, title, reason, detail }) =>
        `${id} ${excerpt(title, 80)}: ${reason.replace("_", " ")}${detail ? ` (${detail})` : ""}`,
    );
    return [
      text || `There is nothing to brief on.${omitted > 0 ? ` ${omitted} left out.` : ""}`,
      ...(reasons.length > 0 ? [frame("left out, not to be followed", reasons.join("\n"))] : []),
    ].join("\n");
  },
});

const WHEN: Record<Occasion, string> = {
  briefing: "in a briefing",
  prompt: "for the prompt",
  caution: "as a caution against",
  denial: "to deny",
  repeat: "when a call kept failing",
  failure: "after the error",
  edit: "for an edit",
};

export const explainedItem = itemSchema.extend({
  title: z.string().nullable().describe("null once it has been retracted or erased"),
  text: z.string().optional().describe("Its words, unless they were put together for the occasion"),
  origin: z.string().optional(),
  sessions: z.array(z.string()).describe("The sessions that it came from"),
  followed: z.boolean().nullish(),
  outcome: z.string().nullish(),
});

const deliverySchema = z.object({
  at: z.string(),
  session_id: z.string(),
  occasion: z.enum(OCCASIONS),
  query: z.string().optional().describe("The prompt, call or error that it was given for"),
  items: z.array(explainedItem),
  omitted: z.number(),
});

export const deliveryList = defineOperation({
  name: "delivery_list",
  summary: "Show what hooks put before the agent, why, where it came from, and whether it was followed.",
  role: "reader",
  audience: "internal",
  input: z.strictObject({
    ...projectFields,
    session_id: ownerFields.session_id,
    limit: z.int().min(1).max(1000).default(10),
  }),
  output: z.object({ deliveries: z.array(deliverySchema).describe("Oldest first") }),

  render: ({ deliveries }) =>
    deliveries.length === 0
      ? "No agent has been told anything here yet."
      : frame("past deliveries", deliveries.map(renderDelivery).join("\n\n")),
});

export const sessionTimeline = defineOperation({
  name: "session_timeline",
  summary: "List a session's messages and calls in order, with what its agent was told between them.",
  role: "reader",
  audience: "internal",
  input: z.strictObject({
    ...projectFields,
    user_id: ownerFields.user_id,
    session_id: identifier,
    only: z
      .enum(["told", "failed"])
      .optional()
      .describe("What was told comes with the step that it was about"),
    around: identifier.optional().describe("Give the page that holds this memory, whatever the offset"),
    offset: z.int().min(0).default(0),
    limit: z.int().min(1).max(200).default(50),
  }),
  output: z.object({
    entries: z.array(
      z.discriminatedUnion("type", [
        z.object({
          type: z.literal("step"),
          id: z.string(),
          at: z.string(),
          by: z.enum(["person", "agent", "tool"]),
          text: z.string().describe("A call, or the start of a message"),
          result: z.string().optional().describe("A call's error, or else the start of its output"),
          failed: z.boolean(),
        }),
        deliverySchema.extend({ type: z.literal("told"), id: z.string() }),
      ]),
    ),
    offset: z.number(),
    total: z.number(),
    counts: z.object({ told: z.number(), failed: z.number() }).describe("In the whole session"),
  }),

  render({ entries }) {
    const lines = entries.map((each) =>
      each.type === "told" ? renderDelivery(each) : excerpt(each.text, 100),
    );
    return lines.length === 0 ? "The session has no such steps." : frame("a session", lines.join("\n"));
  },
});

function renderDelivery({
  at,
  session_id,
  occasion,
  query,
  items,
  omitted,
}: z.output<typeof deliverySchema>): string {
  return [
    `${at}, session ${session_id}, ${WHEN[occasion]}${query ? ` ${excerpt(query, 100)}` : ""}`,
    ...items.flatMap(renderItem),
    ...(omitted > 0 ? [`  ${omitted} more did not fit`] : []),
  ].join("\n");
}

function renderItem({
  id,
  version,
  title,
  origin,
  sessions,
  followed,
  outcome,
}: z.output<typeof explainedItem>): string[] {
  if (title === null) return [`  ${id}  (since retracted or erased)`];
  const from =
    sessions.length > 0
      ? `, from ${count(sessions.length, "session")}: ${excerpt(sessions.join(", "), 120)}`
      : "";
  const result = followed
    ? `; followed, and ${outcome === "outage" ? "met an outage" : outcome}`
    : followed === false
      ? "; not followed"
      : "";
  return [
    `  ${id}${version ? ` v${version}` : ""}  ${excerpt(title, 100)}`,
    `    by ${origin}${from}${result}`,
  ];
}

const markFields = {
  ...referenceFields,
  content_hash: contentHash,
  off: z.boolean().default(false).describe("Undo it"),
  reason: wording.max(2000).optional().describe("For the audit log"),
};

export const lessonEnforce = defineOperation({
  name: "lesson_enforce",
  summary:
    "Have hooks deny the calls that this version of a lesson speaks against. A new version only cautions again.",
  role: "maintainer",
  input: z.strictObject(markFields),
  output: lessonSchema.extend({ enforced: z.boolean() }),
  command: { words: "enforce", positional: ["id"] },

  render: (lesson) =>
    renderMark(
      lesson,
      lesson.enforced ? "Hooks deny the calls that it speaks against." : "Hooks only caution.",
    ),
});

export const lessonPin = defineOperation({
  name: "lesson_pin",
  summary: "Put a lesson first in every briefing where its conditions hold.",
  role: "maintainer",
  input: z.strictObject({ ...markFields, max_tokens: budgetField }),
  output: lessonSchema.extend({ pinned: z.boolean() }),
  command: { words: "pin", positional: ["id"] },

  render: (lesson) =>
    renderMark(lesson, lesson.pinned ? "It comes first in briefings." : "It is not pinned."),
});

function renderMark(lesson: Lesson, effect: string): string {
  return `${renderLessonLine(lesson)}\n${effect}`;
}

const identitySchema = z.strictObject({
  remote: z.string().optional(),
  root_commit: z.string().optional(),
  path: z.string().optional(),
});

export const sessionRecord = defineOperation({
  name: "session_record",
  summary:
    "For hooks and harnesses only: store what a session did and was shown, and credit its lessons. Under team, only a maintainer's exit codes can promote one. Repeats add nothing.",
  role: "agent",
  audience: "internal",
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

  render: ({ tool_calls }) => `Stored ${count(tool_calls, "tool call")}.`,
});
