import { z } from "zod";
import { ownerSchema } from "../../core/records/owner.ts";
import {
  describeSummary,
  openItemSchema,
  type SessionSummary,
  sessionSummarySchema,
} from "../../core/records/summary.ts";
import { count, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";

const pageFields = {
  limit: z.int().min(1).max(1000).default(100),
  cursor: z
    .string()
    .regex(/^\d{1,15}$/, "must be the next_cursor of an earlier page")
    .optional()
    .describe("The next_cursor of the page before"),
};

const nextCursor = z.string().nullable().describe("Null on the last page");

export const openItemClose = defineOperation({
  name: "open_item_close",
  summary: "Close an open item. Only decision_undo opens it again.",
  role: "agent",
  input: z.strictObject({ id: identifier, reason: z.string().max(2000).optional(), ...ownerFields }),
  output: openItemSchema,
  command: { words: "items close", positional: ["id"] },

  render: ({ id }) => `Closed ${id}.`,
});

export const openItemList = defineOperation({
  name: "open_item_list",
  summary: "List what summarised sessions left unfinished, newest first.",
  role: "reader",
  input: z.strictObject({
    ...ownerFields,
    ...pageFields,
    status: z.enum(["open", "closed", "all"]).default("open"),
  }),
  output: z.object({ items: z.array(openItemSchema), next_cursor: nextCursor }),
  command: { words: "items list" },

  render({ items, next_cursor }) {
    if (items.length === 0) return "No items in the sessions that have been summarised.";
    const lines = items.map(
      ({ id, text, status, observation_date }) =>
        `- ${text} (${id}, ${status}, ${observation_date.slice(0, 10)})`,
    );
    return [frame("unreviewed items from earlier sessions", lines.join("\n")), ...moreLine(next_cursor)].join(
      "\n",
    );
  },
});

const LONGEST_GOAL = 80;

export const sessionSchema = ownerSchema.omit({ agent_id: true }).extend({
  session_id: z.string(),
  memories: z.int(),
  started_at: z.string(),
  ended_at: z.string(),
  opening: z.string().describe("The first line of its task, or else of its first message"),
  goal: z.string().nullable(),
  open_items: z.int(),
  summary_version: z.int().nullable(),
  summary_state: z.enum(["none", "current", "behind", "needs_rebuild"]),
});

export const sessionList = defineOperation({
  name: "session_list",
  summary: "List sessions a page at a time, the last written to first, with the state of their summaries.",
  role: "reader",
  input: z.strictObject({ ...ownerFields, ...pageFields }),
  output: z.object({ sessions: z.array(sessionSchema), next_cursor: nextCursor }),
  command: { words: "sessions" },

  render({ sessions, next_cursor }) {
    if (sessions.length === 0) return "No sessions.";
    const lines = sessions.map(({ session_id, ended_at, memories, open_items, goal, summary_state }) =>
      [session_id, ended_at.slice(0, 10), count(memories, "memory", "memories")]
        .concat(summary_state === "none" ? "not summarised" : `${open_items} open`)
        .concat(goal === null ? [] : excerpt(goal, LONGEST_GOAL))
        .join("  "),
    );
    return [frame("recorded sessions", lines.join("\n")), ...moreLine(next_cursor)].join("\n");
  },
});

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
  command: { words: "summary write", positional: ["session_id"] },

  render: renderSummary,
});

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
    behind: z.boolean().describe("The session went on after this version was written"),
  }),
  command: { words: "summary get", positional: ["session_id", "version"] },

  render: renderSummary,
});

export const summaryRestore = defineOperation({
  name: "summary_restore",
  summary: "Bring back an earlier version of a session's summary, as a new version.",
  role: "maintainer",
  input: z.strictObject({ ...ownerFields, session_id: identifier, version: z.int().min(1) }),
  output: sessionSummarySchema,
  command: { words: "summary restore", positional: ["session_id", "version"] },

  render: renderSummary,
});

function moreLine(next_cursor: string | null): string[] {
  return next_cursor === null ? [] : [`There are more: pass the cursor ${next_cursor}.`];
}

function renderSummary({ session_id, version, summary, needs_rebuild }: SessionSummary): string {
  const label = `unreviewed summary of session ${session_id}, version ${version}${needs_rebuild ? ", needs a rebuild" : ""}`;
  return frame(label, describeSummary(summary) || "Nothing of note was found.");
}
