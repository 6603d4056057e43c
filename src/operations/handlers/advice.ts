import type { z } from "zod";
import {
  adviseInTurn,
  asksAt,
  type Blocked,
  type Knowledge,
  knowHowIn,
  type Listener,
  type Moment,
  notesOn,
  textOf,
  withoutTrials,
} from "../../advice/index.ts";
import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import type { DeliveredItem } from "../../core/records/delivery.ts";
import type { Outcome } from "../../core/records/exposure.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import type { Owner } from "../../core/records/owner.ts";
import { NOTE_LIFETIME_DAYS } from "../../core/records/session-note.ts";
import { type LiveLesson, sourcesSeenBy } from "../../core/records/stored-lesson.ts";
import {
  type Credit,
  expireDue,
  nextStep,
  offerLessons,
  posesProblem,
  presentLesson,
  recordDelivery,
  reportOutcome,
  storedKnowledge,
  titleForAgents,
  withoutSourceQuotes,
} from "../../gate/index.ts";
import type { Handler } from "../catalogue.ts";
import { type blockSchema, MEANINGS, type Reported, type standingSchema } from "../contracts/advice.ts";
import { locate } from "../locate.ts";

export type Standing = z.infer<typeof standingSchema>;

const MOST_BLOCKED = 10;

type AdviseInput = Parameters<Handler<"advise">>[1];

export const advise: Handler<"advise"> = async (context, input) => {
  const { session_id, max_tokens, dry_run, listener } = input;
  const moment = momentOf(input);
  const place = await locate(context, input, dry_run ? "read" : "write");
  await expireDue(context);
  const stored = storedKnowledge(context, { ...place, notes: listener?.notes });
  const knowledge = dry_run && !input.holdout ? withoutTrials(stored) : stored;
  const asks = asksAt(moment, listener ?? (await listenerOf(context, session_id)));
  const { guidance, blocked } = await adviseInTurn(knowledge, asks, max_tokens);
  if (!dry_run) await noteMoment(context, { ...place.owner, session_id }, moment);

  let receipt: string | null = null;
  for (const each of dry_run ? [] : guidance) {
    const stamp = { receipt: newId("rcp"), at: context.now().toISOString() };
    await recordDelivery(context, { ...place.owner, session_id }, { ...each, ...stamp });
    if (posesProblem(each.occasion)) receipt = stamp.receipt;
  }
  return {
    text: textOf(guidance),
    denied: guidance[0]?.occasion === "denial",
    items: await Promise.all(
      guidance.flatMap(({ items }) => items).map((item) => sourced(context, knowledge, item)),
    ),
    // A listener passes warnings on to its user, and has no use for what was blocked.
    blocked_by: listener ? [] : blocksOf(context, blocked, MOST_BLOCKED),
    receipt,
    ...(listener && { guidance }),
  };
};

function momentOf({ moment, prompt, tool, input = {}, output, ok }: AdviseInput): Moment {
  if (moment === "start") return { moment };
  if (moment === "prompt" && prompt !== undefined) return { moment, prompt };
  if (moment !== "prompt" && tool !== undefined) return { moment, tool, input, output, ok };
  const field = moment === "prompt" ? "prompt" : "tool";
  throw new HardwonError("invalid_input", `${field}: required when moment is ${moment}.`, `Give ${field}.`);
}

/** Keeps what later advice in the session needs. A start is the occasion to drop the notes of sessions long over. */
async function noteMoment(
  { store, now }: Context,
  owner: Owner & { session_id: string },
  moment: Moment,
): Promise<void> {
  if (moment.moment === "start")
    await store.sessionNotes.drop({
      before: new Date(now().getTime() - NOTE_LIFETIME_DAYS * DAY).toISOString(),
    });
  await store.sessionNotes.add(owner, notesOn(moment, now().toISOString()));
}

/** What the store has on record of a session. Its present context began with its last briefing. */
async function listenerOf({ store }: Context, session_id: string): Promise<Listener> {
  const deliveries = await store.deliveries.list({ session_id });
  const told = deliveries.map(({ occasion, items }) => ({ occasion, ids: items.map(({ id }) => id) }));
  return {
    told: told.slice(
      Math.max(
        0,
        told.findLastIndex(({ occasion }) => occasion === "briefing"),
      ),
    ),
    earlier: told.flatMap(({ occasion, ids }) => (occasion === "briefing" ? [] : ids)),
  };
}

async function sourced(
  { store }: Context,
  { history }: Knowledge,
  { kind, id, version }: DeliveredItem,
): Promise<{
  kind: LiveLesson["kind"] | "precedent" | "know_how" | "recap" | "memory";
  id: string;
  sessions: string[];
}> {
  if (kind === "precedent")
    return {
      kind,
      id,
      sessions: (await store.precedents.list({ id }, 1)).map(({ session_id }) => session_id),
    };
  if (kind === "know_how") {
    const standing = (await knowHowIn(history)).filter(({ withdrawn }) => !withdrawn);
    return { kind, id, sessions: [...new Set(standing.flatMap(({ sessions }) => sessions))] };
  }
  const lesson = kind === "lesson" ? await store.lessons.get(id, version) : undefined;
  const sources = lesson ? sourcesSeenBy(store.viewer, lesson) : await store.memories.get([id]);
  const sessions = [...new Set(sources.flatMap(({ session_id }) => session_id ?? []))];
  return { kind: lesson?.kind ?? (kind === "recap" ? kind : "memory"), id, sessions };
}

function blocksOf(
  { warn }: Context,
  blocked: readonly Blocked[],
  most: number,
): z.infer<typeof blockSchema>[] {
  if (blocked.length > most) {
    const message = `${blocked.length - most} more lessons match less well and are blocked too.`;
    warn({ code: "blocked_omitted", message });
  }
  return blocked
    .slice(0, most)
    .flatMap(({ lesson: { id, title }, obstacles }) => obstacles.map((each) => ({ id, title, ...each })));
}

export const actionCheck: Handler<"action_check"> = async (
  context,
  { tool, input, confirm, ...whereabouts },
) => {
  // The request is recorded, and must be filed under a project that can later be erased.
  const place = await locate(context, whereabouts, "write");
  const ask = { about: "call", call: { tool, input }, can_deny: false, can_advise: true, confirm } as const;
  const { offered, receipt } = await offerLessons(context, place, ask);
  const cautions = offered.map((lesson) => ({ id: lesson.id, ...lessonView(lesson) }));
  return { cautions, ...(receipt && { receipt }) };
};

export const outcomeReport: Handler<"outcome_report"> = async (context, input) => {
  const credits = await reportOutcome(context, {
    ...input,
    outcome: outcomeOf(input.outcome),
    verified: isVerified(context),
  });
  return {
    lessons: credits.map((credit) => ({
      ...standingAfter(context, credit),
      exposed: credit.arm === "shown",
      counted: credit.counted,
    })),
  };
};

export const playbookRecall: Handler<"playbook_recall"> = async (
  context,
  { query, confirm, limit, ...whereabouts },
) => {
  // The request is recorded, and must be filed under a project that can later be erased.
  const place = await locate(context, whereabouts, "write");
  const advice = await offerLessons(context, place, { about: "query", query, confirm, limit });
  return {
    applicable: advice.offered.map((lesson) => withoutSourceQuotes(presentLesson(context, lesson))),
    blocked_by: blocksOf(context, advice.blocked, Math.max(limit, MOST_BLOCKED)),
    pending: advice.pending.map((lesson) => ({
      id: lesson.id,
      title: titleForAgents(lesson),
      next_step: nextStep(lesson, context.policy),
    })),
    receipt: `${advice.receipt}`,
  };
};

export function outcomeOf(reported: Reported): Outcome {
  return MEANINGS[reported];
}

/** A maintainer is a person or a harness. An agent's report is its own word. */
export function isVerified({ actor }: Context): boolean {
  return actor.role === "maintainer";
}

/** How a lesson stands after a report, with a warning if the report did not count. */
export function standingAfter({ warn }: Context, { lesson, counted }: Credit): Standing {
  const { id, version, status, release_id, tally } = lesson;
  if (!counted) {
    const why =
      release_id === null
        ? "it has not been released"
        : "an agent's report counts once, for a lesson that playbook_recall or action_check showed it";
    warn({ code: "outcome_not_counted", message: `The outcome doesn't count for ${id}: ${why}.` });
  }
  const { successes, deviations } = tally.health;
  const uses = successes + deviations;
  return {
    id,
    version,
    status,
    uses,
    success_rate: uses === 0 ? null : successes / uses,
    should_demote: status === "demoted",
  };
}
