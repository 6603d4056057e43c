import { BRIEFING_TOKENS, DENIAL_HEADING, type Guidance, type Occasion } from "../core/records/delivery.ts";
import { SHELL_TOOL } from "../core/records/run.ts";
import { excerpt } from "../core/wording.ts";
import { estimateTokens } from "../text/index.ts";
import type { Ask, Entry, Knowledge, Source } from "./ask.ts";
import { EVERYONE } from "./select/reach.ts";
import { offerOf, type Selection } from "./select/select-lessons.ts";
import { aboutUser } from "./sources/about-user.ts";
import { fileNotes } from "./sources/file-notes.ts";
import { knowHow } from "./sources/know-how.ts";
import { findLessons } from "./sources/lessons.ts";
import { notes } from "./sources/notes.ts";
import { openItems } from "./sources/open-items.ts";
import { precedents } from "./sources/precedents.ts";
import { recap } from "./sources/recap.ts";
import { thisSession } from "./sources/this-session.ts";

/** What is said beside lessons. Each gives only a few entries, and they go before the lessons that aren't pinned. */
const SOURCES: Source[] = [thisSession, aboutUser, knowHow, recap, notes, openItems, fileNotes];

/** Hosts cut what a hook says at about 2,500 tokens, and one answer may hold several of these. */
const NOTE_TOKENS = 900;
/** How much of a task, an error or a call is recorded with the lessons that it was offered. */
const LONGEST_QUERY = 2000;

interface Layout {
  heading: string;
  /** Where to find what did not fit. */
  rest?: string;
}

const CONTEXT: Layout = {
  heading: "From Hardwon's memory of this project:",
  rest: "`hardwon briefing --explain` lists them.",
};

const USERS_WORD: Layout = {
  heading: "The user spoke against this call. That holds unless they have said otherwise since:",
};
const PRECEDENTS: Layout = { heading: "Hardwon has seen this error in this project before:" };

const CONVENTIONS: Layout = { heading: "Earlier work on such files in this project taught this:" };

const LAYOUTS: Record<Occasion, Layout> = {
  briefing: CONTEXT,
  prompt: CONTEXT,
  caution: { heading: "Hardwon has a lesson that speaks against this call:" },
  denial: { heading: DENIAL_HEADING },
  failure: { heading: "Hardwon has a lesson for this error:" },
  repeat: { heading: "A word from Hardwon:" },
  edit: {
    heading: "Earlier changes to this file left these notes:",
    rest: "The code_archaeology tool gives them all.",
  },
};

export interface Advice extends Selection {
  /** The words for the agent, and what to record of them. */
  guidance: Guidance;
  given: Entry[];
  /** What applied and found no room. */
  left: Entry[];
  /** The records whose conditions no longer hold. */
  withheld: Entry[];
}

/** The one place where advice is chosen: every source's entries on a matter, within one budget. It writes nothing. */
export async function advise(knowledge: Knowledge, ask: Ask): Promise<Advice> {
  const { entries: lessons, denies, ...selection } = await findLessons(knowledge, ask);
  const found: Entry[] = [];
  for (const source of SOURCES) found.push(...(await source(knowledge, ask)));
  if (!isLessonsMatter(selection)) found.push(...(await precedents(knowledge, ask)));
  const records = found.filter(({ obstacles, held_out }) => !obstacles && !held_out);
  const held_out = found.flatMap((entry) => (entry.held_out ? entry.id : []));
  const ranked = [
    ...lessons.filter(({ pinned }) => pinned),
    ...records,
    ...lessons.filter(({ pinned }) => !pinned),
  ];

  const occasion = denies ? "denial" : occasionOf(ask);
  const usual = ask.about === "context" ? BRIEFING_TOKENS : undefined;
  const { text, given, left } = fit(
    ranked,
    layoutOf(occasion, ranked),
    denies ? undefined : (ask.max_tokens ?? usual),
  );
  const guidance: Guidance = {
    occasion,
    text,
    query: excerpt(queryOf(ask), LONGEST_QUERY),
    items: given.map(({ kind, id, version }) => ({ kind, id, ...(version !== undefined && { version }) })),
    omitted: left.length,
    offers: selection.applicable
      .filter(({ arm, lesson }) => arm !== "shown" || given.some(({ id }) => id === lesson.id))
      .map(offerOf),
    blocked: selection.blocked.map(({ lesson }) => lesson.id),
    ...(held_out.length > 0 && { held_out }),
    environment: selection.environment,
  };
  return { ...selection, guidance, given, left, withheld: found.filter(({ obstacles }) => obstacles) };
}

/** The same knowledge, for a session that no canary, holdout or exploration keeps anything from. */
export function withoutTrials(knowledge: Knowledge): Knowledge {
  return {
    ...knowledge,
    audience: { ...knowledge.audience, ...EVERYONE },
    offersPrecedents: async () =>
      (await knowledge.offersPrecedents()) ?? knowledge.audience.policy === "solo",
  };
}

/**
 * Whether a lesson answers, or was learned from this very error here. A precedent would then say the same again, or
 * say what the lesson's trial or its conditions keep from this session.
 */
function isLessonsMatter({ applicable, blocked }: Selection): boolean {
  return (
    applicable.length > 0 ||
    blocked.some(({ lesson }) => lesson.project_id !== null && lesson.trigger !== undefined)
  );
}

function layoutOf(occasion: Occasion, entries: readonly Entry[]): Layout {
  const holds = (kind: Entry["kind"]): boolean => entries.some((entry) => entry.kind === kind);
  if (holds("precedent")) return PRECEDENTS;
  if (occasion === "caution" && !holds("lesson")) return USERS_WORD;
  return occasion === "edit" && holds("lesson") ? CONVENTIONS : LAYOUTS[occasion];
}

/** What is left of a budget for entries, beside the heading and the count of what did not fit. */
export function roomIn(budget: number, layout = CONTEXT): number {
  return budget - estimateTokens(`${[layout.heading, ...omission(999_999, layout)].join("\n")}\n`);
}

/**
 * Takes entries in order while there is room. One that is too long doesn't stop the rest. With no budget they get
 * the room of a note, and a pointer is given even beyond it.
 */
function fit(
  entries: readonly Entry[],
  layout: Layout,
  budget: number | undefined,
): { text: string; given: Entry[]; left: Entry[] } {
  const room = budget === undefined ? NOTE_TOKENS : roomIn(budget, layout);
  const given: Entry[] = [];
  const left: Entry[] = [];
  let free = room;
  const takes = (text: string): boolean => {
    const tokens = estimateTokens(`${text}\n`);
    if (tokens > free) return false;
    free -= tokens;
    return true;
  };
  for (const entry of entries) {
    const { text, pointer, surplus } = entry;
    if (!surplus && takes(text)) given.push(entry);
    else if (pointer && (budget === undefined || takes(pointer))) given.push({ ...entry, text: pointer });
    else left.push(entry);
  }
  const lines = [...given.map(({ text }) => text), ...omission(left.length, layout)];
  return { text: lines.length > 0 && room >= 0 ? [layout.heading, ...lines].join("\n") : "", given, left };
}

function omission(omitted: number, { rest }: Layout): string[] {
  return omitted > 0 && rest ? [`${omitted} more did not fit. ${rest}`] : [];
}

function occasionOf(ask: Ask): Occasion {
  if (ask.about === "failure" || ask.about === "edit" || ask.about === "repeat") return ask.about;
  if (ask.about === "call") return "caution";
  return ask.about === "context" && ask.query === undefined ? "briefing" : "prompt";
}

function queryOf(ask: Ask): string {
  if (ask.about === "failure") return ask.error;
  if (ask.about !== "call") return ("query" in ask && ask.query) || "";
  const { tool, input } = ask.call;
  return tool === SHELL_TOOL ? `${Object(input).command}` : `${tool} ${JSON.stringify(input)}`;
}
