import { editsOf, fits, type Invocation, readCall, roleOf } from "../../calls/index.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { ToolCall } from "../../core/records/run.ts";
import type { Knowledge } from "../ask.ts";
import { hasRun } from "../session-so-far.ts";
import { type WrittenTrigger, writtenTrigger } from "./written-trigger.ts";

const readCalls = new WeakMap<ToolCall, Invocation[]>();

/** Whether the lesson speaks against this call. It doesn't once the same command has followed its advice. */
export function matchCall(lesson: LessonContent, call: ToolCall): boolean {
  if (!lesson.trigger && lesson.kind !== "taboo" && lesson.kind !== "rule") return false;
  const { calls, preparations = [] } = triggerOf(lesson);
  if (calls.length === 0) return false;
  for (const invocation of invocationsOf(call)) {
    const onlyLooks = lesson.trigger !== undefined && roleOf(invocation) === "looks";
    if (!onlyLooks && calls.some((pattern) => fits(pattern, invocation))) return true;
    if (preparations.some((pattern) => fits(pattern, invocation))) return false;
  }
  return false;
}

/** Whether the lesson only says "A before this call", and every A has already worked in this session. */
export async function isPrepared(
  lesson: LessonContent,
  call: ToolCall,
  knowledge: Knowledge,
): Promise<boolean> {
  const { preparations = [], bans = [] } = triggerOf(lesson);
  const isBanned = invocationsOf(call).some((invocation) =>
    bans.some((pattern) => fits(pattern, invocation)),
  );
  if (preparations.length === 0 || isBanned) return false;
  const calls = await knowledge.session("call");
  return preparations.every((pattern) => hasRun(pattern, calls));
}

/** Whether the call does what the lesson advises, or a step of it. */
export function followsAdvice(lesson: LessonContent, call: ToolCall): boolean {
  const word = lesson.trigger?.prevents?.writes;
  if (word !== undefined)
    return editsOf(call).some(({ before = "", after }) => after.includes(word) && !before.includes(word));
  const { remedies = [] } = triggerOf(lesson);
  const follows = invocationsOf(call).some((invocation) =>
    remedies.some((pattern) => fits(pattern, invocation)),
  );
  return follows && !matchCall(lesson, call);
}

function triggerOf(lesson: LessonContent): WrittenTrigger {
  return lesson.trigger ?? writtenTrigger(lesson);
}

/** One call is matched against every lesson in turn, so it is parsed once. */
function invocationsOf(call: ToolCall): Invocation[] {
  const invocations = readCalls.get(call) ?? readCall(call);
  readCalls.set(call, invocations);
  return invocations;
}
