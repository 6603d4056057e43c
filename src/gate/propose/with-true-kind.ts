import type { Context } from "../../core/context.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { isInstruction, isPlainOrder } from "../../screening/index.ts";

/** An instruction is a rule whatever it is labelled, or a label would decide how much review it gets. */
export function withTrueKind({ warn }: Context, content: LessonContent): LessonContent {
  const { kind, title, body = title, steps = [] } = content;
  if (kind !== "fact" || !(isPlainOrder(title) || [body, ...steps].some(isInstruction))) return content;
  warn({ code: "held_as_rule", message: "This fact tells an agent what to do, so it is held as a rule." });
  return { ...content, kind: "rule" };
}
