import { z } from "zod";
import { auditEventSchema } from "../../core/records/audit-event.ts";
import { identifier } from "../fields.ts";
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

  async handle({ store }, { id, limit, before }) {
    const events = await store.audit.list({ subject_id: id, limit, before });
    const brokenAt = await store.audit.firstBreak();
    return brokenAt === null ? { events, intact: true } : { events, intact: false, broken_at: brokenAt };
  },

  render({ events, intact, broken_at }) {
    const lines = events.map(
      (event) => `${event.sequence}  ${event.at}  ${event.action}  ${event.subject_id}  by ${event.actor}`,
    );
    const verdict = intact ? "The log is intact." : `The log was altered at event ${broken_at}.`;
    return [...(lines.length > 0 ? lines : ["No events."]), verdict].join("\n");
  },
});
