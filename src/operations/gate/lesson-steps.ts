import { z } from "zod";
import type { Context } from "../../core/context.ts";
import { type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import { count } from "../../core/wording.ts";
import {
  approve,
  confirm,
  type MaintainerStep,
  presentLesson,
  promote,
  reject,
  restore,
  revert,
  type StepRequest,
} from "../../gate/index.ts";
import { wording } from "../fields.ts";
import { defineOperation } from "../operation.ts";
import { contentHash, referenceFields, referenceTo } from "./lesson-fields.ts";
import { renderLessonLine } from "./render-lesson.ts";

const MOST_SESSIONS_SHOWN = 20;

type StepInput = StepRequest & { project?: string | undefined };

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
  handle: taking(approve),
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
  handle: taking(promote),
});

export const lessonReject = defineOperation({
  ...common,
  name: "lesson_reject",
  summary: "Turn a candidate down. It isn't proposed again without new evidence.",
  input: z.strictObject(stepFields),
  command: { words: "reject", positional: ["id"] },
  handle: taking(reject),
});

export const lessonRestore = defineOperation({
  ...common,
  name: "lesson_restore",
  summary: "Give a rolled-back, demoted or expired lesson a new canary, with its counters reset.",
  input: releaseInput,
  command: { words: "restore", positional: ["id"] },
  handle: taking(restore),
});

export const lessonConfirm = defineOperation({
  ...common,
  name: "lesson_confirm",
  summary: "Say that a released lesson still holds, which takes it off the list for a re-check.",
  input: z.strictObject(stepFields),
  command: { words: "confirm", positional: ["id"] },
  handle: taking(confirm),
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

  async handle(context, input) {
    const lesson = await taking(revert)(context, input);
    const shown = await context.store.exposures.list({ lesson_id: lesson.id, arm: "shown" });
    const sessions = shown
      .filter(({ version }) => version === lesson.version)
      .map(({ session_id }) => session_id);
    return { ...lesson, exposed_sessions: [...new Set(sessions)] };
  },

  render({ exposed_sessions: sessions, ...lesson }) {
    const names = sessions.slice(0, MOST_SESSIONS_SHOWN).map((session) => `\n  ${session}`);
    const more = sessions.length > names.length ? "\n  … (--json lists them all)" : "";
    const before =
      lesson.version > 1 ? `\n\`hardwon versions ${lesson.id}\` shows which version is in use now.` : "";
    return `${renderStep(lesson)}${before}\n${count(sessions.length, "session")} saw it.${names.join("")}${more}`;
  },
});

function taking(step: MaintainerStep): (context: Context, input: StepInput) => Promise<Lesson> {
  return async (context, input) =>
    presentLesson(context, await step(context, { ...input, ...(await referenceTo(context, input)) }));
}

function renderStep(lesson: Lesson): string {
  return [
    renderLessonLine(lesson),
    ...(lesson.branch ? [`Branch: ${lesson.branch.name}`] : []),
    lesson.next_step,
  ].join("\n");
}
