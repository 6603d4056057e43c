import { z } from "zod";
import { type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import { type Leftovers, leftoversSchema } from "../../core/records/reports.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { ownerFields } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderLessonLine } from "./render-lesson.ts";

/** With this many new lessons to read, what fell short is left out. */
const PLENTY = 3;

export const memoryConsolidate = defineOperation({
  name: "memory_consolidate",
  summary: "Learn lessons from what recurs in recorded sessions, and send them to the gate. Safe to repeat.",
  role: "agent",
  input: z.strictObject({
    ...ownerFields,
    dry_run: z.boolean().default(false).describe("Show what would be learned, and write nothing"),
  }),
  output: z.object({ created: z.array(lessonSchema), ...leftoversSchema.shape, dry_run: z.boolean() }),
  command: { words: "consolidate" },
  storeWide: (input) => Object.keys(ownerFields).every((field) => input[field] === undefined),

  render: renderConsolidation,
});

function renderConsolidation({
  created,
  dry_run,
  ...leftovers
}: Leftovers & { created: Lesson[]; dry_run: boolean }): string {
  const learned =
    created.length === 0
      ? ["Nothing new to learn."]
      : [
          `${dry_run ? "Would learn" : "Learned"} ${count(created.length, "lesson")}:`,
          frame("new lessons", created.map(renderLessonLine).join("\n")),
        ];
  return [...learned, ...(created.length < PLENTY ? renderLeftovers(leftovers) : [])].join("\n");
}

/** The one-off fixes and near misses, framed since they quote tools' output. Empty when there are none. */
function renderLeftovers({ one_off_fixes, near_misses }: Leftovers): string[] {
  const where = (project: string | null): string => (project === null ? "" : ` (${project})`);
  const fixes = one_off_fixes.map(({ title, symptom, project }) => `${title}${where(project)}\n  ${symptom}`);
  const misses = near_misses.map(
    ({ symptom, project, sessions, reason }) =>
      `${symptom}${where(project)}\n  In ${count(sessions, "session")}. ${reason}`,
  );
  return [
    ...(fixes.length > 0 ? [frame("fixes seen once, not yet lessons", fixes.join("\n"))] : []),
    ...(misses.length > 0 ? [frame("errors that recur, not yet lessons", misses.join("\n"))] : []),
  ];
}
