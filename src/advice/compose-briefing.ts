import { explainClause } from "../conditions/index.ts";
import type { DeliveredItem, Guidance } from "../core/records/delivery.ts";
import type { LiveLesson } from "../core/records/stored-lesson.ts";
import { frame } from "../screening/index.ts";
import { estimateTokens } from "../text/index.ts";
import type { Knowledge, OpenItem } from "./knowledge.ts";
import { matchQuery } from "./match/match-query.ts";
import { pack } from "./render/pack.ts";
import { wordLesson } from "./render/word-lesson.ts";
import { choose, offerOf } from "./select/choose.ts";
import type { Applicable, Obstacle } from "./select/select-lessons.ts";

export const BRIEFING_TOKENS = 1200;

const HEADING = "From Hardwon's memory of this project:";
/** An item stays open in doubt, so the older ones are mostly done. */
const MOST_OPEN_ITEMS = 5;
const OPEN_ITEMS_READ = 1000;

/** Matching a query scores up to 1, so a pin always comes first, and then what the session was given before. */
const RANK = { pinned: 100, earlier: 50, rule: 20, taboo: 10, fact: 6, playbook: 4, skill: 2, patch: 0 };

export interface BriefingRequest {
  /** With a task or a prompt, only pinned lessons and those about it are given. */
  query?: string | undefined;
  max_tokens: number;
  /** Ids that the agent has in view, which are not repeated. */
  in_view?: readonly string[] | undefined;
  /** Ids that the session was given before its context was reset. */
  earlier?: readonly string[] | undefined;
}

export interface Entry extends DeliveredItem {
  title: string;
  pinned: boolean;
  text: string;
}

export interface LeftOut extends Pick<Entry, "kind" | "id" | "title"> {
  reason: "over_budget" | "unrelated" | "blocked";
  detail?: string;
}

export interface Briefing extends Guidance {
  entries: Entry[];
  /** It never names a lesson that a trial keeps from this session. */
  left_out: LeftOut[];
}

/** Rules, open items and lessons for an agent's context, each whole, within a budget of tokens. */
export async function composeBriefing(knowledge: Knowledge, request: BriefingRequest): Promise<Briefing> {
  const { query, max_tokens } = request;
  const inView = new Set(request.in_view);
  const pins = new Set(
    (await knowledge.marks()).flatMap((each) => (each.mark === "pinned" ? each.lesson_id : [])),
  );
  const lessons = (await knowledge.lessons()).filter(({ id }) => !inView.has(id));
  const scores = new Map(lessons.map((lesson) => [lesson, rankOf(lesson, pins, request)]));
  const { applicable, blocked, environment } = await choose(
    knowledge,
    lessons,
    (lesson) => scores.get(lesson) ?? 0,
  );

  const shown = applicable.filter(({ arm }) => arm === "shown").map((each) => lessonEntry(each, pins));
  const open =
    query === undefined
      ? (await knowledge.openItems(OPEN_ITEMS_READ)).filter(({ id }) => !inView.has(id))
      : [];
  // A few open items go before the unpinned lessons, which could otherwise fill any budget.
  const ranked = [
    ...shown.filter(({ pinned }) => pinned),
    ...open.slice(0, MOST_OPEN_ITEMS).map(openItemEntry),
    ...shown.filter(({ pinned }) => !pinned),
  ];
  const room = roomIn(max_tokens);
  const { taken, left } = pack(ranked, ({ text }) => text, room);
  left.push(...open.slice(MOST_OPEN_ITEMS).map(openItemEntry));

  const closing = left.length > 0 ? [omission(left.length)] : [];
  const text =
    ranked.length > 0 && room >= 0 ? [HEADING, ...taken.map((each) => each.text), ...closing].join("\n") : "";
  const isOffered = ({ arm, lesson }: Applicable): boolean =>
    arm !== "shown" || taken.some(({ id }) => id === lesson.id);
  return {
    ...{ text, environment, entries: taken, omitted: left.length },
    occasion: query === undefined ? "briefing" : "prompt",
    query: query ?? "",
    items: taken.map(({ kind, id, version }) => ({ kind, id, version })),
    offers: applicable.filter(isOffered).map(offerOf),
    blocked: blocked.map(({ lesson }) => lesson.id),
    left_out: [
      ...left.map(({ kind, id, title }): LeftOut => ({ kind, id, title, reason: "over_budget" })),
      ...blocked.map(({ lesson, obstacles }) => ({
        ...leftOut(lesson, "blocked"),
        detail: obstacles.map(explain).join("; "),
      })),
      ...lessons.filter((lesson) => scores.get(lesson) === 0).map((lesson) => leftOut(lesson, "unrelated")),
    ],
  };
}

/** What is left of a budget for entries, beside the heading and the count of what did not fit. */
export function roomIn(budget: number): number {
  return budget - estimateTokens(`${HEADING}\n${omission(999_999)}\n`);
}

function rankOf(lesson: LiveLesson, pins: ReadonlySet<string>, { query, earlier }: BriefingRequest): number {
  if (pins.has(lesson.id)) return RANK.pinned;
  if (query !== undefined) return matchQuery(lesson, query);
  if (earlier?.includes(lesson.id)) return RANK.earlier;
  // A playbook that speaks against a call is a warning too, and some hosts can give it nowhere else in time.
  return lesson.trigger?.calls.length ? Math.max(RANK.taboo, RANK[lesson.kind]) : RANK[lesson.kind];
}

function lessonEntry({ lesson }: Applicable, pins: ReadonlySet<string>): Entry {
  const { id, version, title } = lesson;
  return { kind: "lesson", id, version, title, pinned: pins.has(id), text: wordLesson(lesson) };
}

function openItemEntry({ id, text, observation_date }: OpenItem): Entry {
  const label = `open item ${id}, unreviewed, ${observation_date.slice(0, 10)}`;
  return { kind: "open_item", id, title: text, pinned: false, text: frame(label, text) };
}

function leftOut({ id, title }: LiveLesson, reason: LeftOut["reason"]): LeftOut {
  return { kind: "lesson", id, title, reason };
}

function explain(obstacle: Obstacle): string {
  return obstacle.reason === "withheld" ? "it deviated twice in this session" : explainClause(obstacle);
}

function omission(omitted: number): string {
  return `${omitted} more did not fit. \`hardwon briefing --explain\` lists them.`;
}
