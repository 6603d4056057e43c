import type { z } from "zod";
import { type Advice, advise, roomIn, wordLesson } from "../../advice/index.ts";
import { explainClause } from "../../conditions/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import {
  creditSession,
  expireDue,
  markLesson,
  presentLesson,
  RELEASED,
  recordDelivery,
  storedKnowledge,
} from "../../gate/index.ts";
import { recordRun, resolveProject } from "../../memory/index.ts";
import { maskDeep } from "../../screening/index.ts";
import { estimateTokens } from "../../text/index.ts";
import type { Handler } from "../catalogue.ts";
import type { leftOutSchema } from "../contracts/sessions.ts";
import { locate } from "../locate.ts";
import { referenceTo } from "./lessons.ts";

export const briefing: Handler<"briefing"> = async (
  context,
  { query, max_tokens, explain, ...whereabouts },
) => {
  const { session_id } = whereabouts;
  const place = await locate(context, whereabouts, session_id === undefined ? "read" : "write");
  await expireDue(context);
  const advice = await advise(storedKnowledge(context, place), { about: "context", query, max_tokens });
  const { text, ...chosen } = advice.guidance;
  if (session_id !== undefined) {
    const stamp = { receipt: newId("rcp"), at: context.now().toISOString() };
    await recordDelivery(context, { ...place.owner, session_id }, { ...chosen, ...stamp });
  }
  for (const { id } of advice.left.filter(({ pinned }) => pinned)) {
    const message = `${id} is pinned, and did not fit in ${max_tokens} tokens.`;
    context.warn({ code: "pins_over_budget", message });
  }
  const left_out = leftOut(advice);
  return {
    text,
    tokens: estimateTokens(text),
    included: advice.given,
    omitted: left_out.length,
    ...(explain && { left_out }),
  };
};

/** It never names a lesson that a trial keeps from this session. */
function leftOut({ left, blocked, unrelated }: Advice): z.input<typeof leftOutSchema>[] {
  return [
    ...left.map(({ kind, id, title }) => ({ kind, id, title, reason: "over_budget" }) as const),
    ...blocked.map(({ lesson: { id, title }, obstacles }) => {
      const reasons = obstacles.map((each) =>
        each.reason === "withheld" ? "it deviated twice in this session" : explainClause(each),
      );
      return { kind: "lesson", id, title, reason: "blocked", detail: reasons.join("; ") } as const;
    }),
    ...unrelated.map(({ id, title }) => ({ kind: "lesson", id, title, reason: "unrelated" }) as const),
  ];
}

export const lessonEnforce: Handler<"lesson_enforce"> = async (context, { off, reason, ...reference }) => {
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
};

export const lessonPin: Handler<"lesson_pin"> = async (
  context,
  { off, reason, max_tokens, ...reference },
) => {
  const lesson = await markLesson(context, await referenceTo(context, reference), {
    mark: "pinned",
    on: !off,
    reason,
  });
  if (!off) await warnIfOverBudget(context, lesson, max_tokens);
  return { ...presentLesson(context, lesson), pinned: !off };
};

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

export const sessionRecord: Handler<"session_record"> = async (
  outer,
  { project: name, identity, deliveries, ...run },
) => {
  const project = await resolveProject(
    outer,
    maskDeep(name === undefined ? (identity ?? {}) : { name }),
    "write",
  );
  const { session_id, events } = run;
  const user_id = outer.actor.user ?? null;
  const owner = { project_id: project?.id ?? null, user_id, agent_id: null, session_id };
  const task =
    events.flatMap((event) => (event.type === "message" && event.role === "user" ? event.text : []))[0] ?? "";

  return inTransaction(outer, async (context) => {
    const whole = {
      ...run,
      task,
      outcome: "unknown",
      project: {},
      ...(events[0]?.at && { started_at: events[0].at }),
    } as const;
    const tool_calls =
      events.length === 0 ? 0 : (await recordRun(context, whole, { project, user_id })).tool_calls;
    for (const delivered of deliveries) await recordDelivery(context, owner, maskDeep(delivered));
    if (events.some(({ type }) => type === "step")) await creditSession(context, session_id);
    return { project: project?.name ?? null, tool_calls };
  });
};
