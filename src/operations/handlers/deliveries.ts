import type { z } from "zod";
import { standingOf, wordPrecedent } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import type { DeliveredItem, Delivery } from "../../core/records/delivery.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { RecordedStep } from "../../core/records/run.ts";
import { sourcesSeenBy } from "../../core/records/stored-lesson.ts";
import { excerpt } from "../../core/wording.ts";
import { presentToReader } from "../../gate/index.ts";
import { quoteCall } from "../../learn/index.ts";
import type { Handler, OutputOf } from "../catalogue.ts";
import type { explainedItem } from "../contracts/sessions.ts";
import { locate } from "../locate.ts";

type Entry = OutputOf<"session_timeline">["entries"][number];
type Step = Extract<Entry, { type: "step" }>;
type Explained = OutputOf<"delivery_list">["deliveries"][number];

const MOST_FAILURES = 10_000;
const LONGEST_STEP = 600;
const LONGEST_QUERY = 200;
/** What is said on these occasions comes before the step that it is about. */
const AHEAD: readonly Delivery["occasion"][] = ["briefing", "caution", "denial", "edit"];
/** These are put together from many records, and filed under one of them. */
const DIGESTS: Partial<Record<DeliveredItem["kind"], string>> = {
  know_how: "The commands that keep working here",
  recap: "A recap of the last session",
};
const OUTCOMES = { helped: "succeeded", failed: "deviated" };

export const deliveryList: Handler<"delivery_list"> = async (context, { limit, ...whereabouts }) => {
  const { project_id, session_id } = (await locate(context, whereabouts, "read")).filter;
  const deliveries = [];
  for (const delivery of await context.store.deliveries.list({ project_id, session_id, limit }))
    if (delivery.items.length > 0) deliveries.push(await explain(context, delivery));
  return { deliveries };
};

export const sessionTimeline: Handler<"session_timeline"> = async (
  context,
  { only, around, limit, offset: wanted, ...whereabouts },
) => {
  const { filter } = await locate(context, whereabouts, "read");
  const { session_id } = whereabouts;
  const steps = await stepsOf(context, { ...filter, session_id });
  const deliveries = await context.store.deliveries.list({ project_id: filter.project_id, session_id });
  const told = deliveries.filter(({ items }) => items.length > 0);

  const all = interleave(steps, told);
  const isAbout = (index: number, ahead: boolean): boolean => {
    const neighbour = all[index];
    return neighbour !== undefined && "occasion" in neighbour && AHEAD.includes(neighbour.occasion) === ahead;
  };
  const chosen = all.filter((each, index) => {
    if (only === "failed") return "failed" in each && each.failed;
    return only === undefined || "occasion" in each || isAbout(index - 1, true) || isAbout(index + 1, false);
  });
  const sought = chosen.findIndex((each) => "id" in each && each.id === around);
  const offset = sought < 0 ? wanted : sought - (sought % limit);

  const entries: Entry[] = [];
  for (const each of chosen.slice(offset, offset + limit)) {
    if ("id" in each) entries.push(each);
    else {
      const { query, ...rest } = await explain(context, each);
      entries.push({
        ...rest,
        type: "told",
        id: each.receipt,
        query: query && excerpt(query, LONGEST_QUERY),
      });
    }
  }
  const counts = { told: told.length, failed: steps.filter(({ failed }) => failed).length };
  return { entries, offset, total: chosen.length, counts };
};

/** A session's messages and calls, in order of time. A call that showed a diagnostic has failed, whatever it reported. */
async function stepsOf({ store }: Context, filter: OwnerFilter & { session_id: string }): Promise<Step[]> {
  const calls = new Map<string, RecordedStep>();
  const errors = new Map<string, string>();
  for (const run of await store.runs.bySession(filter.session_id)) {
    const steps = await store.runs.steps(run.id);
    for (const step of steps) calls.set(step.memory_id, step);
    for (const { failure_memory_ids, error } of await store.precedents.list(
      { run_id: run.id },
      MOST_FAILURES,
    ))
      for (const id of failure_memory_ids) errors.set(id, error);
  }
  const start = (text: string): string => text.trim().slice(0, LONGEST_STEP).toWellFormed();
  const memories = await store.memories.list({ ...filter, kinds: ["episode"] });
  return memories
    .map(({ id, observation_date, origin, text }): Step => {
      const call = calls.get(id);
      return {
        type: "step",
        id,
        at: observation_date,
        by: origin === "tool" || origin === "person" ? origin : "agent",
        text: call ? quoteCall(call) : start(text),
        result: call && start(errors.get(id) ?? call.output),
        failed: errors.has(id) || (call !== undefined && !call.ok && !call.aborted),
      };
    })
    .sort((a, b) => Date.parse(a.at) - Date.parse(b.at));
}

function interleave(steps: readonly Step[], told: readonly Delivery[]): (Step | Delivery)[] {
  const rank = (each: Step | Delivery): number => ("id" in each ? 0 : AHEAD.includes(each.occasion) ? -1 : 1);
  return [...steps, ...told].sort((a, b) => Date.parse(a.at) - Date.parse(b.at) || rank(a) - rank(b));
}

async function explain(context: Context, delivery: Delivery): Promise<Explained> {
  const [problem] = await context.store.exposures.problems({ receipt: delivery.receipt });
  const items = await Promise.all(delivery.items.map((item) => explainItem(context, delivery, item)));
  return { ...delivery, query: problem?.query, items };
}

/** A delivery holds no words, so each item is worded again, for those who may still read it. */
async function explainItem(
  context: Context,
  { session_id }: Delivery,
  item: DeliveredItem,
): Promise<z.input<typeof explainedItem>> {
  const { store, actor } = context;
  const lesson = item.kind === "lesson" ? await store.lessons.get(item.id, item.version) : undefined;
  if (lesson) {
    const { followed, outcome } =
      (await store.exposures.list({ lesson_id: item.id, session_id })).at(-1) ?? {};
    const sessions = [...new Set(sourcesSeenBy(store.viewer, lesson).map((source) => source.session_id))];
    const text = lessonView(presentToReader(context, lesson)).content;
    return { ...item, title: lesson.title, text, origin: lesson.origin, sessions, followed, outcome };
  }
  if (item.kind === "session")
    return { ...item, title: "A reminder of this session's own past", sessions: [session_id] };
  const [precedent] = item.kind === "precedent" ? await store.precedents.list({ id: item.id }, 1) : [];
  if (precedent) {
    const use = (await store.precedents.usesIn(session_id)).find((each) => each.precedent_id === item.id);
    const isReadable = actor.role === "maintainer" || standingOf(precedent) === "offered";
    return {
      ...{ ...item, title: precedent.error, origin: "tool", sessions: [precedent.session_id] },
      text: isReadable ? wordPrecedent(precedent) : undefined,
      outcome: use?.outcome && OUTCOMES[use.outcome],
    };
  }
  const [memory] = await store.memories.get([item.id]);
  if (memory?.state !== "visible") return { ...item, title: null, sessions: [] };
  const digest = DIGESTS[item.kind];
  return {
    ...item,
    title: digest ?? memory.text,
    text: digest ? undefined : excerpt(memory.text, LONGEST_STEP),
    origin: memory.origin,
    sessions: memory.session_id ? [memory.session_id] : [],
  };
}
