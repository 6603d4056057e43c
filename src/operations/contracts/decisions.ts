import { z } from "zod";
import { lessonSchema } from "../../core/records/lesson.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { contentHash, referenceFields } from "./lessons.ts";
import { renderLessonLine, UNDO_HINT } from "./render-lesson.ts";

const MOST_ACTIONS = 500;

const reason = wording.max(2000).optional().describe("For the audit log");

export const actionSchema = z.discriminatedUnion("action", [
  z.strictObject({
    action: z.enum(["approve", "reject", "promote", "confirm", "rollback", "restore"]),
    id: identifier.describe("A lesson"),
    version: referenceFields.version,
    content_hash: contentHash,
    reason,
    force: z.boolean().optional().describe("As for lesson_promote"),
    override: z.boolean().optional().describe("As for lesson_approve"),
  }),
  z.strictObject({
    action: z.literal("settle"),
    id: identifier.describe("The memory that is right"),
    against: z.array(identifier).max(1000).optional().describe("Only its conflicts with these memories"),
    keep_both: z.boolean().optional(),
  }),
  z.strictObject({ action: z.literal("close"), id: identifier.describe("An open item"), reason }),
]);

const outcomeSchema = z.object({
  decision_id: z.string().nullable().describe("null if nothing changed"),
  lessons: z.array(lessonSchema).describe("The versions concerned, as they stand now"),
  items: z.array(z.string()).describe("The ids of the open items concerned"),
  conflicts: z.array(z.string()).describe("The ids of the memories whose conflicts are concerned"),
});

export const decisionTake = defineOperation({
  name: "decision_take",
  summary:
    "Take several steps on lessons, conflicts and open items as one decision: all of them happen, or none does.",
  role: "maintainer",
  input: z.strictObject({
    actions: z.array(actionSchema).min(1).max(MOST_ACTIONS),
    idempotency_key: identifier.optional().describe("A repeat with this key returns the first decision"),
    project: projectFields.project,
  }),
  output: outcomeSchema,

  render: ({ decision_id, lessons, items, conflicts }) =>
    decision_id === null
      ? "Nothing changed."
      : [
          ...lessons.map(renderLessonLine),
          ...items.map((id) => `Closed ${id}.`),
          ...conflicts.map((id) => `Settled the conflicts of ${id}.`),
          UNDO_HINT,
        ].join("\n"),
});

export const decisionUndo = defineOperation({
  name: "decision_undo",
  summary:
    "Take back your latest decision, or the one named: an approval, rejection, promotion, rollback, settling or closing.",
  role: "maintainer",
  input: z.strictObject({
    decision_id: identifier.optional().describe("Default: your latest that isn't undone"),
    project: projectFields.project,
  }),
  output: outcomeSchema,
  command: { words: "undo", positional: ["decision_id"] },

  render: ({ lessons, items, conflicts }) =>
    [
      "Undone.",
      ...lessons.map(renderLessonLine),
      ...items.map((id) => `${id} is as it was before it was closed.`),
      ...conflicts.map((id) => `The conflicts of ${id} wait for a decision again.`),
    ].join("\n"),
});
