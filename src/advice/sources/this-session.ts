import { digest } from "../../core/digest.ts";
import type { ToolCall } from "../../core/records/run.ts";
import type { CallNote, SaidNote } from "../../core/records/session-note.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";
import { followsAdvice, isPrepared, matchCall } from "../match/match-call.ts";

/** Twice is a retry. */
const FAILURES_TO_MENTION = 3;

const KEEPS_FAILING =
  "This same call has now failed three times in this session, and running it again is unlikely to help. " +
  "Find the cause in its error, try another way, or tell the user what stands in the way.";

/** What the session's own past says of a call: the person spoke against it, or it keeps failing. */
export async function thisSession(knowledge: Knowledge, ask: Ask): Promise<Entry[]> {
  if (ask.about === "repeat") {
    const isStuck = keepsFailing(ask.failed, await knowledge.session("call"));
    return isStuck ? [entryOf(KEEPS_FAILING, KEEPS_FAILING)] : [];
  }
  if (ask.about !== "call" || !ask.can_advise) return [];
  const words = saidAgainst(ask.call, await knowledge.session("said"));
  if (words === undefined || (await isPrepared({ kind: "rule", title: words }, ask.call, knowledge)))
    return [];
  return [entryOf(words, frame("the user, earlier in this session", words))];
}

/** The person's last word on this call, if that was against it. */
export function saidAgainst(call: ToolCall, said: readonly SaidNote[]): string | undefined {
  const last = said
    .map(({ text }) => ({ kind: "rule", title: text }) as const)
    .findLast((rule) => matchCall(rule, call) || followsAdvice(rule, call));
  return last && matchCall(last, call) ? last.title : undefined;
}

/** Whether this is the call's third failure in a row. Another error after other work is progress, and counts anew. */
export function keepsFailing(failed: CallNote, earlier: readonly CallNote[]): boolean {
  let failures = 1;
  let afterOtherWork = false;
  for (const { call, error } of earlier.toReversed()) {
    if (call !== failed.call) afterOtherWork = true;
    else if (error === null || (afterOtherWork && error !== failed.error)) break;
    else failures++;
  }
  return failures === FAILURES_TO_MENTION;
}

function entryOf(title: string, text: string): Entry {
  return { kind: "session", id: `note_${digest(title).slice(0, 16)}`, title, pinned: false, text };
}
