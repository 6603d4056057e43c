import { DEFAULT_LIMIT, type LessonMark } from "../../core/records/delivery.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import { isReleased, type LiveLesson } from "../../core/records/stored-lesson.ts";
import { compareText, excerpt } from "../../core/wording.ts";
import { frame } from "../../screening/index.ts";
import type { Ask, Entry, Knowledge } from "../ask.ts";
import { isPrepared } from "../match/match-call.ts";
import { closestInMeaning } from "../match/match-meaning.ts";
import { matchQuery } from "../match/match-query.ts";
import { probeOf, promptProbe } from "../match/probes.ts";
import { type Selection, selectLessons } from "../select/select-lessons.ts";

/** Matching a query scores up to 1, so a pin always comes first, and then what the session was given before. */
const RANK = { pinned: 100, earlier: 50, rule: 20, taboo: 10, fact: 6, playbook: 4, skill: 2, patch: 0 };

const CONVENTIONS_BRIEFED = 3;
const CONVENTIONS_PER_FILE = 5;

export interface FoundLessons extends Selection {
  /** One for each applicable lesson that this session may see. */
  entries: Entry[];
  /** They are enforced, and stop the call. */
  denies: boolean;
}

/** The lessons on a matter. Unlike other sources it also says what was blocked or held out, which the gate counts. */
export async function findLessons(knowledge: Knowledge, ask: Ask): Promise<FoundLessons> {
  const inView = new Set(ask.in_view);
  const needsMarks = ask.about === "context" || (ask.about === "call" && ask.can_deny);
  const marks = needsMarks ? await knowledge.marks() : [];
  const pins = new Set(marks.flatMap((each) => (each.mark === "pinned" ? each.lesson_id : [])));
  // A pinned lesson is due whatever the prompt says, so no cue can stand for it.
  const prompt = ask.about === "context" && [...pins].every((id) => inView.has(id)) ? ask.query : undefined;
  const probe = prompt === undefined ? probeOf(ask) : promptProbe(prompt);
  const known = ask.about === "repeat" ? [] : await knowledge.lessons(probe);
  const lessons = known.filter(({ id }) => !inView.has(id));
  const matches = (lesson: LiveLesson): number => probe?.score(lesson) ?? 0;

  async function select(score: (lesson: LiveLesson) => number, limit: number): Promise<FoundLessons> {
    const selection = await selectLessons(knowledge, ask, lessons, score, limit);
    const entries = selection.applicable
      .filter(({ arm }) => arm === "shown")
      .map(({ lesson }) => entryOf(lesson, ask, pins));
    return { ...selection, entries, denies: false };
  }

  async function answer(
    error: string,
    score: (lesson: LiveLesson) => number,
    limit: number,
  ): Promise<FoundLessons> {
    const found = await select(score, limit);
    if (!knowledge.closeness || found.applicable.length + found.blocked.length > 0) return found;
    const guess = await closestInMeaning(knowledge, known, error);
    return select((lesson) => score(lesson) || guess(lesson), limit);
  }

  switch (ask.about) {
    case "context": {
      const briefed = bestConventions(known, CONVENTIONS_BRIEFED);
      const isLeftForEdits = (lesson: LiveLesson): boolean => isConvention(lesson) && !briefed.has(lesson.id);
      return select(
        (lesson) => (pins.has(lesson.id) ? RANK.pinned : isLeftForEdits(lesson) ? 0 : rankOf(lesson, ask)),
        Infinity,
      );
    }
    case "call": {
      const due = new Set<LiveLesson>();
      for (const lesson of lessons)
        if (matches(lesson) > 0 && !(await isPrepared(lesson, ask.call, knowledge))) due.add(lesson);
      const enforced = await select(
        (each) => Number(due.has(each) && isEnforced(each, marks)),
        DEFAULT_LIMIT,
      );
      if (enforced.entries.length > 0) return { ...enforced, denies: true };
      return select((each) => Number(ask.can_advise && due.has(each)), DEFAULT_LIMIT);
    }
    case "failure":
      return answer(ask.error, (lesson) => scoreForFailure(lesson, matches(lesson)), 1);
    case "query":
      return answer(ask.query, (lesson) => matchQuery(lesson, ask.query), ask.limit);
    case "strategies":
      return select(({ strategy }) => Number(strategy !== undefined), Infinity);
    case "edit": {
      // Those in view keep their places, so that a second edit doesn't bring the runners-up.
      const due = bestConventions(known.filter(matches), CONVENTIONS_PER_FILE);
      return select((lesson) => (due.has(lesson.id) ? 1 + worthOf(lesson) : 0), Infinity);
    }
    case "repeat":
      return select(matches, DEFAULT_LIMIT);
  }
}

/** A lesson whole, with its conditions and cautions, as attributed data. */
export function wordLesson(lesson: LiveLesson): string {
  return frame(labelOf(lesson), lessonView(lesson).text);
}

function rankOf(lesson: LiveLesson, { query, earlier }: Ask & { about: "context" }): number {
  if (query !== undefined) return matchQuery(lesson, query);
  if (earlier?.includes(lesson.id)) return RANK.earlier;
  // A playbook that speaks against a call is a warning too, and some hosts can give it nowhere else in time.
  return lesson.trigger?.calls.length
    ? Math.max(RANK.taboo, RANK[lesson.kind])
    : RANK[lesson.kind] + worthOf(lesson);
}

/** A learned lesson knows its own error. Another failure's output may share its words, and is no task that they describe. */
function scoreForFailure(lesson: LiveLesson, match: number): number {
  const { kind, trigger } = lesson;
  if (kind === "fact" || isConvention(lesson)) return 0;
  return trigger?.signatures.length && !trigger.tasks && match < 1 ? 0 : match;
}

function isConvention({ trigger }: LiveLesson): boolean {
  return trigger?.prevents !== undefined;
}

/** From 0 towards 1, by the failures that a convention would have saved. */
function worthOf({ trigger }: LiveLesson): number {
  const saves = trigger?.prevents?.saves ?? 0;
  return saves / (saves + 1);
}

/** The ids of those that would have saved the most. Two errors may have one remedy, which is said once. */
function bestConventions(lessons: readonly LiveLesson[], most: number): Set<string> {
  const ranked = lessons
    .filter((lesson) => isConvention(lesson) && isReleased(lesson))
    .sort((a, b) => worthOf(b) - worthOf(a) || compareText(a.title.toLowerCase(), b.title.toLowerCase()));
  const distinct = ranked.filter((lesson) => ranked.find(({ title }) => title === lesson.title) === lesson);
  return new Set(distinct.slice(0, most).map(({ id }) => id));
}

function isEnforced({ id, version }: LiveLesson, marks: readonly LessonMark[]): boolean {
  return marks.some((each) => each.mark === "enforced" && each.lesson_id === id && each.version === version);
}

function entryOf(lesson: LiveLesson, { about }: Ask, pins: ReadonlySet<string>): Entry {
  const { id, version, title } = lesson;
  const entry = { kind: "lesson", id, version, title, text: wordLesson(lesson) } as const;
  if (about === "context") return { ...entry, pinned: pins.has(id) };
  // Part of a lesson's steps would be worse than none.
  const pointer = `${excerpt(title, 200)}\nIt is too long to give here. \`hardwon lesson ${id}\` shows it.`;
  return { ...entry, pinned: false, pointer: frame(labelOf(lesson), pointer) };
}

function labelOf({ kind, id, version, status }: LiveLesson): string {
  return `${kind} ${id} v${version}${status === "canary" ? ", on trial" : ""}`;
}
