import { z } from "zod";
import { ARRIVALS } from "../../core/records/lesson.ts";
import { lessonContentSchema } from "../../core/records/lesson-content.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { holdingSchema } from "../../core/records/reports.ts";
import { count, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, placeFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderStanding, reportedOutcome, standingSchema } from "./advice.ts";
import { lessonFields } from "./lessons.ts";
import { dateField, metadataField } from "./writing.ts";

const MOST_ITEMS = 1000;

/** Items are checked one by one, so that a broken one doesn't cost the rest. */
const itemsField = z.array(z.record(z.string(), z.unknown())).max(MOST_ITEMS);

const dryRunField = z.boolean().default(false).describe("Say what would happen, and store nothing");

const arrivalsSchema = z.object({
  dry_run: z.boolean(),
  results: z
    .array(z.object({ outcome: z.enum(ARRIVALS), id: z.string().optional(), reason: z.string().optional() }))
    .describe("One for each item, in order"),
});

export const offerSchema = z.strictObject({
  ...lessonContentSchema.shape,
  id: identifier.optional(),
  origin: z.enum(["person", "model"]).optional(),
  title: lessonFields.title,
  symptom: lessonFields.symptom.optional(),
  root_cause: lessonFields.root_cause.optional(),
  steps: z.array(lessonFields.steps.element).max(100).optional(),
  body: lessonFields.body.optional(),
  preconditions: lessonFields.preconditions.optional(),
  lifetime_ms: z
    .number()
    .positive()
    .max(Number.MAX_SAFE_INTEGER / 1000)
    .optional(),
});

const OFFER_FIELDS = Object.keys(offerSchema.shape).join(", ");

export const jobReport = defineOperation({
  name: "job_report",
  summary:
    "Give a job's verdict to the lessons that a session saw, but for those that it was seen to ignore.",
  role: "agent",
  input: z.strictObject({
    session_id: identifier,
    outcome: reportedOutcome,
    note: wording.max(2000).optional(),
    project: projectFields.project.describe("Not needed: the session says"),
  }),
  output: z.object({
    verified: z.boolean().describe("Only a maintainer's verdict can promote a lesson"),
    lessons: z.array(
      standingSchema.extend({ title: z.string(), use: z.enum(["shown", "ignored", "held_out"]) }),
    ),
  }),

  render: ({ lessons }) => lessons.map(renderStanding).join("\n") || "Noted. No lesson was involved.",
});

export const lessonCheck = defineOperation({
  name: "lesson_check",
  summary: "Say of each released lesson whether its conditions still hold in a checkout. It changes nothing.",
  role: "reader",
  input: z.strictObject({
    ...placeFields,
    lessons: itemsField.optional().describe("Exported lessons, to check in place of the store's"),
  }),
  output: z.object({
    lessons: z.array(
      z.object({ id: z.string(), version: z.number().optional(), title: z.string(), ...holdingSchema.shape }),
    ),
  }),

  render({ lessons }) {
    const lines = lessons
      .filter(({ verdict }) => verdict !== "holds")
      .map(
        ({ id, verdict, title, reasons }) =>
          `${id}  ${verdict}  ${excerpt(title, 80)}: ${reasons.join("; ")}`,
      );
    const total = `Conditions hold for ${lessons.length - lines.length} of ${count(lessons.length, "lesson")}.`;
    return lines.length === 0 ? total : `${frame("the check of lessons", lines.join("\n"))}\n${total}`;
  },
});

export const lessonExport = defineOperation({
  name: "lesson_export",
  summary:
    "Give the lessons in use that a maintainer approved, with their conditions, as lesson_import takes them.",
  role: "reader",
  input: z.strictObject(projectFields),
  output: z.object({
    lessons: z.array(z.object({ id: z.string(), ...lessonContentSchema.shape })),
    retired: z.array(z.string()).describe("The content hashes of versions that were replaced or withdrawn"),
  }),

  render: ({ lessons }) =>
    lessons.map((lesson) => frame(lesson.id, lessonView(lesson).content)).join("\n") ||
    "No approved lessons.",
});

export const lessonImport = defineOperation({
  name: "lesson_import",
  summary: "Propose many lessons from elsewhere, as candidates of one project. Repeats add nothing.",
  role: "agent",
  input: z.strictObject({
    lessons: itemsField.describe(`Each has a kind and a title. The fields are: ${OFFER_FIELDS}`),
    dry_run: dryRunField,
    ...projectFields,
  }),
  output: arrivalsSchema.extend({ project: z.string() }),
  masksItself: true,

  render: renderArrivals,
});

export const itemSchema = z.strictObject({
  text: wording,
  id: identifier.optional(),
  observation_date: dateField.optional(),
  metadata: metadataField.optional(),
  user_id: identifier.optional(),
  agent_id: identifier.optional(),
  session_id: identifier.optional(),
});

export const memoryImport = defineOperation({
  name: "memory_import",
  summary: "Keep many memories from another tool, with their dates and owners. Repeats add nothing.",
  role: "agent",
  input: z.strictObject({
    memories: itemsField.describe(
      `Each has a text. The fields are: ${Object.keys(itemSchema.shape).join(", ")}`,
    ),
    source: identifier.describe("The tool that they come from"),
    dry_run: dryRunField,
    ...projectFields,
  }),
  output: arrivalsSchema,

  render: renderArrivals,
});

function renderArrivals({ dry_run, results }: z.infer<typeof arrivalsSchema>): string {
  const totals = ARRIVALS.map(
    (kind) => `${results.filter(({ outcome }) => outcome === kind).length} ${kind}`,
  );
  const refusals = results.flatMap(({ reason }, index) => (reason ? `  item ${index + 1}: ${reason}` : []));
  return [`${dry_run ? "Dry run: " : ""}${totals.join(", ")}.`, ...refusals].join("\n");
}
