import { z } from "zod";
import { roomIn, wordLesson } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import { type Lesson, lessonSchema } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { markLesson, presentLesson, RELEASED } from "../../gate/index.ts";
import { estimateTokens } from "../../text/index.ts";
import { wording } from "../fields.ts";
import { contentHash, referenceFields, referenceTo } from "../gate/lesson-fields.ts";
import { renderLessonLine } from "../gate/render-lesson.ts";
import { defineOperation } from "../operation.ts";
import { budgetField } from "./guidance-fields.ts";

const markFields = {
  ...referenceFields,
  content_hash: contentHash,
  off: z.boolean().default(false).describe("Undo it"),
  reason: wording.max(2000).optional().describe("For the audit log"),
};

export const lessonEnforce = defineOperation({
  name: "lesson_enforce",
  summary:
    "Have hooks deny the calls that this version of a lesson speaks against. A new version only cautions again.",
  role: "maintainer",
  input: z.strictObject(markFields),
  output: lessonSchema.extend({ enforced: z.boolean() }),
  command: { words: "enforce", positional: ["id"] },

  async handle(context, { off, reason, ...reference }) {
    const lesson = await markLesson(context, await referenceTo(context, reference), {
      mark: "enforced",
      on: !off,
      reason,
    });
    if (!off && context.policy === "team" && lesson.status === "canary") {
      context.warn({
        code: "enforced_in_canary",
        message: "Until it is active, sessions in its holdout are not denied.",
      });
    }
    return { ...presentLesson(context, lesson), enforced: !off };
  },

  render: (lesson) =>
    renderMark(
      lesson,
      lesson.enforced ? "Hooks deny the calls that it speaks against." : "Hooks only caution.",
    ),
});

export const lessonPin = defineOperation({
  name: "lesson_pin",
  summary: "Put a lesson first in every briefing where its conditions hold.",
  role: "maintainer",
  input: z.strictObject({ ...markFields, max_tokens: budgetField }),
  output: lessonSchema.extend({ pinned: z.boolean() }),
  command: { words: "pin", positional: ["id"] },

  async handle(context, { off, reason, max_tokens, ...reference }) {
    const lesson = await markLesson(context, await referenceTo(context, reference), {
      mark: "pinned",
      on: !off,
      reason,
    });
    if (!off) await warnIfOverBudget(context, lesson, max_tokens);
    return { ...presentLesson(context, lesson), pinned: !off };
  },

  render: (lesson) =>
    renderMark(lesson, lesson.pinned ? "It comes first in briefings." : "It is not pinned."),
});

async function warnIfOverBudget(
  { store, warn }: Context,
  { project_id }: StoredLesson,
  budget: number,
): Promise<void> {
  const pins = new Set(
    (await store.deliveries.marks()).flatMap((each) => (each.mark === "pinned" ? each.lesson_id : [])),
  );
  const pinned = (await store.lessons.live(project_id, RELEASED)).filter(({ id }) => pins.has(id));
  const sizes = new Map(pinned.map((lesson) => [lesson.id, estimateTokens(`${wordLesson(lesson)}\n`)]));
  const needed = [...sizes.values()].reduce((sum, tokens) => sum + tokens, 0);
  if (needed <= roomIn(budget)) return;
  warn({
    code: "pins_over_budget",
    message: `The pinned lessons need ${needed} tokens, and a briefing of ${budget} has room for ${roomIn(budget)}. Some will be left out: unpin or shorten one.`,
  });
}

function renderMark(lesson: Lesson, effect: string): string {
  return `${renderLessonLine(lesson)}\n${effect}`;
}
