import { z } from "zod";
import { POLICIES } from "../../core/actor.ts";
import { auditEventSchema } from "../../core/records/audit-event.ts";
import { count, size } from "../../core/wording.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";

export const auditLog = defineOperation({
  name: "audit_log",
  summary: "List the steps taken at the gate, oldest first, and check that nobody has edited the log.",
  role: "reader",
  input: z.strictObject({
    id: identifier.optional().describe("Only events about this lesson or memory"),
    limit: z.int().min(1).optional().describe("Only the newest so many"),
    before: z.int().min(1).optional().describe("Only events before this sequence number"),
  }),
  output: z.object({
    events: z.array(auditEventSchema),
    intact: z.boolean(),
    broken_at: z.number().optional().describe("The first event that was changed or removed"),
  }),
  command: { words: "audit", positional: ["id"] },

  render({ events, intact, broken_at }) {
    const lines = events.map(
      (event) => `${event.sequence}  ${event.at}  ${event.action}  ${event.subject_id}  by ${event.actor}`,
    );
    const verdict = intact ? "The log is intact." : `The log was altered at event ${broken_at}.`;
    return [...(lines.length > 0 ? lines : ["No events."]), verdict].join("\n");
  },
});

export const policySet = defineOperation({
  name: "policy_set",
  summary:
    "Change the store's own policy, which callers can tighten but never loosen. The change is audited.",
  role: "maintainer",
  input: z.strictObject({ policy: z.enum(POLICIES), reason: wording }),
  output: z.object({ policy: z.enum(POLICIES) }),
  command: { words: "policy", positional: ["policy"] },

  render: ({ policy }) =>
    `The store's policy is now ${policy}. It holds for each connection opened from now on.`,
});

const checkSchema = z.object({
  name: z.string(),
  ok: z.boolean(),
  message: z.string(),
  fix: z.string().optional(),
});

export type SelfCheck = z.infer<typeof checkSchema>;

export const selfCheck = defineOperation({
  name: "self_check",
  summary: "Prove a write, a recall, the audit log and each configured model. It leaves no memory behind.",
  role: "agent",
  audience: "internal",
  input: z.strictObject({}),
  output: z.object({ checks: z.array(checkSchema) }),

  render: renderChecks,
});

export function renderChecks({ checks }: { checks: SelfCheck[] }): string {
  return checks
    .map(
      ({ name, ok, message, fix }) =>
        `${ok ? "ok    " : "FAILED"} ${name}: ${message}${fix ? `\n       ${fix}` : ""}`,
    )
    .join("\n");
}

export const storeTotals = defineOperation({
  name: "store_totals",
  summary: "Count what has been captured, and the lessons in use and waiting.",
  role: "reader",
  audience: "internal",
  input: z.strictObject(projectFields),
  output: z.object({
    memories: z.number(),
    sessions: z.number(),
    tool_calls: z.number(),
    last_recorded_at: z.string().nullable(),
    bytes: z.number().nullable().describe("The size of the whole store, if it is a file"),
    lessons: z.object({ candidate: z.number(), canary: z.number(), active: z.number() }),
  }),

  render: ({
    memories,
    sessions,
    tool_calls,
    last_recorded_at,
    bytes,
    lessons: { candidate, canary, active },
  }) =>
    [
      last_recorded_at === null
        ? "Nothing has been captured yet. Try `hardwon learn`, or `hardwon init`."
        : `Captured ${count(memories, "memory", "memories")}, with ${count(tool_calls, "tool call")}, in ${count(sessions, "session")}; the last at ${last_recorded_at.slice(0, 16).replace("T", " ")} UTC.`,
      ...(bytes === null ? [] : [`The store takes ${size(bytes)}.`]),
      `Lessons: ${active} active, ${canary} on trial, ${candidate} waiting${candidate > 0 ? " for `hardwon review`" : ""}.`,
    ].join("\n"),
});
