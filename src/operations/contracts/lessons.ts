import { z } from "zod";
import { preconditionsInputSchema } from "../../conditions/index.ts";
import { LESSON_STATUSES, type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import { LESSON_KINDS, sourceSchema } from "../../core/records/lesson-content.ts";
import { count, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, ownerFields, placeFields, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { renderStanding, reportedOutcome, standingSchema } from "./advice.ts";
import { renderLesson, renderLessonLine } from "./render-lesson.ts";

const MOST_STEPS = 100;

const MOST_SOURCES = 1000;

export const lessonFields = {
  title: wording.max(1000),
  symptom: wording.max(20_000).describe("The error or situation that it is for"),
  root_cause: wording.max(20_000),
  steps: z.array(wording.max(20_000)).min(1).max(MOST_STEPS),
  body: wording.max(500_000),
  preconditions: preconditionsInputSchema,
  evidence: z
    .array(z.union([identifier, z.strictObject({ ...sourceSchema.shape, session_id: identifier })]))
    .max(MOST_SOURCES)
    .describe("Recorded sessions that show it"),
  lifetime_days: z.number().positive().max(36_500).describe("It lapses this long after its release"),
};

export const referenceFields = {
  id: identifier,
  version: z.int().min(1).optional(),
  project: projectFields.project,
};

export const contentHash = identifier.optional().describe("Refuse unless this is what the lesson says");

export const input = z.strictObject({
  title: lessonFields.title.optional(),
  symptom: lessonFields.symptom.optional(),
  root_cause: lessonFields.root_cause.optional(),
  steps: lessonFields.steps.optional(),
  preconditions: lessonFields.preconditions.optional(),
  evidence: lessonFields.evidence.optional(),
  id: identifier.optional().describe("The playbook to revise or report on"),
  outcome: reportedOutcome.optional(),
  followed: z.boolean().optional().describe("With outcome. Default true"),
  note: wording.max(2000).optional(),
  ...ownerFields,
  ...placeFields,
});

export const playbookSave = defineOperation({
  name: "playbook_save",
  summary:
    "Save a fix that worked (title, symptom, steps, preconditions) for a maintainer to review. Or pass id and outcome to report how a recalled playbook went.",
  role: "agent",
  input,
  output: lessonSchema.partial().extend({ ...standingSchema.shape, should_demote: z.boolean().optional() }),
  command: { words: "playbook save" },
  masksItself: true,
  render: (output) => (output.checks ? renderLesson(output as Lesson) : renderStanding(output)),
});

export const lessonEdit = defineOperation({
  name: "lesson_edit",
  summary:
    "Change some of a lesson's fields, starting from its newest version. The result is checked, and waits as a new candidate.",
  role: "maintainer",
  input: z.strictObject({
    ...referenceFields,
    content_hash: contentHash,
    ...z.object(lessonFields).partial().shape,
  }),
  output: lessonSchema,
  command: { words: "edit", positional: ["id"] },
  masksItself: true,

  render: renderLesson,
});

/** A version, with the one that agents get in its place. */
const withInUse = lessonSchema.extend({
  in_use: lessonSchema.optional().describe("The version that agents get, when it is another"),
});

export const lessonGet = defineOperation({
  name: "lesson_get",
  summary:
    "Read a lesson's newest version, or the one named, with its evidence, checks and next step, and the version that agents get in its place.",
  role: "reader",
  input: z.strictObject(referenceFields),
  output: withInUse.extend({
    diff: z.string().optional().describe("From in_use to this version. Only for a maintainer"),
  }),
  command: { words: "lesson", positional: ["id"] },

  render({ in_use, diff, ...lesson }) {
    if (!in_use) return renderLesson(lesson);
    return [
      `Agents get version ${in_use.version}, which is ${in_use.status}.`,
      renderLesson(in_use),
      `\nVersion ${lesson.version} is ${lesson.status.replace("_", " ")}, and they don't get it.`,
      renderLesson(lesson),
      ...(diff ? [frame(`the changes from version ${in_use.version}`, diff)] : []),
    ].join("\n");
  },
});

const MOST_LINES = 100;

export const lessonList = defineOperation({
  name: "lesson_list",
  summary: "List a project's lessons and the shared ones, oldest first. With no project, list them all.",
  role: "reader",
  input: z.strictObject({
    status: z
      .enum(LESSON_STATUSES)
      .optional()
      .describe("Every version in this status. Default: each lesson's newest"),
    kind: z.enum(LESSON_KINDS).optional(),
    query: z.string().max(1000).optional().describe("Only lessons that contain each of these words"),
    newest_first: z.boolean().optional(),
    limit: z.int().min(1).optional(),
    offset: z.int().min(0).optional(),
    ...projectFields,
  }),
  output: z.object({
    lessons: z.array(withInUse),
    total: z.number(),
    waiting: z.number().describe("Candidates that wait for review"),
  }),
  command: { words: "lessons" },

  render({ lessons, total, waiting }) {
    const lines = lessons
      .slice(0, MOST_LINES)
      .map(({ in_use, ...lesson }) =>
        in_use
          ? `${renderLessonLine(in_use)}\n  v${lesson.version} ${lesson.status}: ${excerpt(lesson.title, 100)}`
          : renderLessonLine(lesson),
      );
    return [
      lines.length === 0 ? "No lessons." : frame("the list of lessons", lines.join("\n")),
      ...(lines.length < total ? [`That is ${lines.length} of ${total}. Pass offset for others.`] : []),
      ...(waiting > 0
        ? [`${count(waiting, "candidate waits", "candidates wait")} for review: hardwon review`]
        : []),
    ].join("\n");
  },
});

export const lessonPropose = defineOperation({
  name: "lesson_propose",
  summary:
    "Propose a lesson of any kind. It is checked, and waits for a maintainer before any agent sees it.",
  role: "agent",
  input: z.strictObject({
    kind: z.enum(LESSON_KINDS),
    title: lessonFields.title,
    body: lessonFields.body.describe("Its text: a SKILL.md for a skill, a unified diff for a patch"),
    preconditions: lessonFields.preconditions.optional().describe("Required for all but a fact or a rule"),
    symptom: lessonFields.symptom.optional(),
    steps: lessonFields.steps.optional(),
    evidence: lessonFields.evidence.optional(),
    lifetime_days: lessonFields.lifetime_days.optional(),
    id: identifier.optional().describe("Propose a new version of this lesson"),
    ...ownerFields,
  }),
  output: lessonSchema,
  command: { words: "propose", positional: ["kind", "title", "body"] },
  masksItself: true,

  render: renderLesson,
});
