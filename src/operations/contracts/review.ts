import { z } from "zod";
import {
  evaluationReportSchema,
  givenCaseSchema,
  type Lesson,
  lessonSchema,
} from "../../core/records/lesson.ts";
import { type ReviewCard, reviewCardSchema } from "../../core/records/reports.ts";
import { count } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import { identifier, projectFields, wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { contentHash, lessonFields, referenceFields } from "./lessons.ts";
import { renderLesson, renderLessonLine, UNDO_HINT } from "./render-lesson.ts";

export const lessonEvaluate = defineOperation({
  name: "lesson_evaluate",
  summary:
    "Judge a lesson on a frozen set of cases. The same lesson, dataset and judge give the same report.",
  role: "agent",
  input: z.strictObject({
    ...referenceFields,
    content_hash: contentHash,
    dataset: z
      .union([z.string().min(1), z.array(givenCaseSchema).min(1)])
      .optional()
      .describe("A JSONL file, a dataset's hash, or cases. Default: its recorded cases"),
    judge: identifier.optional().describe("replay (default), model, or a command's name in the settings"),
    cwd: z.string().min(1).optional().describe("The git repository to try a patch in"),
  }),
  output: evaluationReportSchema,
  command: { words: "evaluate", positional: ["id"] },

  render({ verdict, covered, total, misfires, counter_cases, judge, dataset_hash, findings }) {
    const details = findings.map(({ message, quote }) => (quote ? `${message}\n  ${quote}` : message));
    return [
      `${verdict}: covers ${covered} of ${count(total, "source case")}, and fires on ${misfires} of ${count(counter_cases, "counter-case")}.`,
      `Judge ${judge}, dataset ${dataset_hash}`,
      ...(details.length > 0 ? [frame("the evaluation", details.join("\n"))] : []),
    ].join("\n");
  },
});

export const lessonShare = defineOperation({
  name: "lesson_share",
  summary:
    "Propose a project's lesson for every project. Only its conditions will limit it, and it waits for approval.",
  role: "maintainer",
  input: z.strictObject({
    ...referenceFields,
    preconditions: lessonFields.preconditions
      .optional()
      .describe("Default: its own, less those on the project"),
  }),
  output: lessonSchema,
  command: { words: "share", positional: ["id"] },
  masksItself: true,
  render: renderLesson,
});

const MOST_SESSIONS_SHOWN = 20;

const stepFields = {
  ...referenceFields,
  content_hash: contentHash,
  reason: wording.max(2000).optional().describe("For the audit log"),
};

const releaseInput = z.strictObject({
  ...stepFields,
  override: z
    .boolean()
    .optional()
    .describe("Release one's own proposal under the team policy. Needs a reason"),
  cwd: z.string().min(1).optional().describe("The git repository in which a patch gets its branch"),
});

const common = { role: "maintainer", output: lessonSchema, render: renderStep } as const;

export const lessonApprove = defineOperation({
  ...common,
  name: "lesson_approve",
  summary: "Let a candidate into its canary, where agents are offered it on trial.",
  input: releaseInput,
  command: { words: "approve", positional: ["id"] },
});

export const lessonPromote = defineOperation({
  ...common,
  name: "lesson_promote",
  summary: "Make a canary active without waiting for its outcomes to prove it.",
  input: z.strictObject({
    ...stepFields,
    force: z.boolean().optional().describe("Even though no session has seen it. Needs a reason"),
  }),
  command: { words: "promote", positional: ["id"] },
});

export const lessonReject = defineOperation({
  ...common,
  name: "lesson_reject",
  summary: "Turn a candidate down. It isn't proposed again without new evidence.",
  input: z.strictObject(stepFields),
  command: { words: "reject", positional: ["id"] },
});

export const lessonRestore = defineOperation({
  ...common,
  name: "lesson_restore",
  summary: "Give a rolled-back, demoted or expired lesson a new canary, with its counters reset.",
  input: releaseInput,
  command: { words: "restore", positional: ["id"] },
});

export const lessonConfirm = defineOperation({
  ...common,
  name: "lesson_confirm",
  summary: "Say that a released lesson still holds, which takes it off the list for a re-check.",
  input: z.strictObject(stepFields),
  command: { words: "confirm", positional: ["id"] },
});

export const lessonRollback = defineOperation({
  name: "lesson_rollback",
  summary:
    "Take a released version out of use, bring back the one before it, and list the sessions that saw it.",
  role: "maintainer",
  input: z.strictObject(stepFields),
  output: lessonSchema.extend({
    exposed_sessions: z.array(z.string()).describe("Where a request named no session, its receipt"),
  }),
  command: { words: "rollback", positional: ["id"] },

  render({ exposed_sessions: sessions, ...lesson }) {
    const names = sessions.slice(0, MOST_SESSIONS_SHOWN).map((session) => `\n  ${session}`);
    const more = sessions.length > names.length ? "\n  … (--json lists them all)" : "";
    const before =
      lesson.version > 1 ? `\n\`hardwon versions ${lesson.id}\` shows which version is in use now.` : "";
    return `${renderStep(lesson)}${before}\n${count(sessions.length, "session")} saw it.${names.join("")}${more}`;
  },
});

function renderStep(lesson: Lesson): string {
  return [
    renderLessonLine(lesson),
    ...(lesson.branch ? [`Branch: ${lesson.branch.name}`] : []),
    lesson.next_step,
    UNDO_HINT,
  ].join("\n");
}

export const reviewQueue = defineOperation({
  name: "review_queue",
  summary:
    "List what waits for a maintainer: candidates, with near-duplicates grouped and the most pressing first.",
  role: "maintainer",
  input: z.strictObject({
    limit: z.int().min(1).max(500).default(20).describe("Groups to return"),
    offset: z.int().min(0).default(0),
    ...projectFields,
  }),
  output: z.object({
    groups: z.array(reviewCardSchema),
    total_groups: z.number(),
    pending: z.number().describe("Candidates in all groups"),
    flagged: z.array(lessonSchema).describe("Released lessons that need a re-check or a decision"),
  }),
  command: { words: "queue" },

  render({ groups, total_groups, pending, flagged }) {
    if (pending + flagged.length === 0) return "Nothing waits for review.";
    const shown = groups.length < total_groups ? `; ${groups.length} shown` : "";
    return [
      `${count(pending, "candidate")} in ${count(total_groups, "group")}${shown}.`,
      ...groups.map(renderGroup),
      ...flagged.map(
        (lesson) => `${renderLessonLine(lesson)}\n  ${lesson.flags.map((flag) => flag.message).join(" ")}`,
      ),
    ].join("\n");
  },
});

function renderGroup({ lesson, recurrence, risk, similar, approvable }: ReviewCard): string {
  const notes = [
    `seen ${count(recurrence, "time")}`,
    `${risk} risk`,
    ...(similar.length > 0 ? [`${similar.length} similar`] : []),
    ...(approvable ? [] : ["failed a check"]),
  ];
  return `${renderLessonLine(lesson)}\n  ${notes.join(", ")}`;
}

export const reviewCard = defineOperation({
  name: "review_card",
  summary: "Read one lesson as a reviewer needs it: what changed, its failure and fix, and where it fires.",
  role: "maintainer",
  audience: "internal",
  input: z.strictObject(referenceFields),
  output: reviewCardSchema,

  render: ({ lesson, diff }) => [renderLesson(lesson), ...(diff ? [frame("the diff", diff)] : [])].join("\n"),
});
