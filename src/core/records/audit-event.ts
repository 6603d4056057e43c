import { z } from "zod";

export const auditEventSchema = z.object({
  sequence: z.number(),
  at: z.string(),
  actor: z.string(),
  action: z.string(),
  subject_id: z.string().describe("The id of the lesson, memory or setting that it is about"),
  payload: z.record(z.string(), z.unknown()).nullable().describe("null once erased"),
  hash: z.string(),
});

export type AuditEvent = z.infer<typeof auditEventSchema>;
