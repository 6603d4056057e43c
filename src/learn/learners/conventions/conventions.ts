import { addedWords, matchQuery, sessionCount, standingOf } from "../../../advice/index.ts";
import { templateOf } from "../../../calls/index.ts";
import type { StoreReader } from "../../../core/ports/store.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import type { StoredPrecedent } from "../../../core/records/precedent.ts";
import type { StoredLesson } from "../../../core/records/stored-lesson.ts";
import { reviewLesson } from "../../../screening/index.ts";
import type { Draft, Learner, NewRun } from "../../learner.ts";
import { groundLesson } from "../../precedents/ground-lesson.ts";
import { agreedCall, agreedEdit } from "./agreements.ts";

/** Of one run or one diagnostic, the newest so many are read. */
const MOST_READ = 200;
/** A project has moved on once so many sessions in a row have ended a diagnostic in other ways. */
const SESSIONS_TO_LAPSE = 3;
const LAPSED = "The latest sessions that met its error ended it in other ways.";

/** A lesson for each diagnostic whose precedents agree, worded from what they share, to be given before the mistake. */
export const conventions: Learner = {
  name: "conventions",
  version: "2",
  origin: "rule",
  substanceOf: ({ trigger, preconditions }) => [trigger?.prevents, preconditions?.must],

  async *learn({ store }, news) {
    for (const { project_id, key } of await diagnosticsIn(store, news.runs)) {
      const precedents = await store.precedents.list({ project_id, key }, MOST_READ);
      for (const [rule, met] of byRule(precedents)) {
        const lessonKey = `convention:${key}:${rule}`;
        const standing = await store.lessons.byKey(project_id, lessonKey);
        const draft = await draftOf(store, met, standing);
        if (draft) yield { type: "draft", draft: { ...draft, project_id, key: lessonKey } };
        else if (standing && hasLapsed(standing, met))
          yield { type: "discredited", lesson_id: standing.id, version: standing.version, reason: LAPSED };
      }
    }
  },
};

async function diagnosticsIn(
  { precedents }: StoreReader,
  runs: readonly NewRun[],
): Promise<{ project_id: string | null; key: string }[]> {
  const found = new Map<string, { project_id: string | null; key: string }>();
  for (const { id, project_id } of runs) {
    for (const { key, about } of await precedents.list({ run_id: id, ending: "fixed" }, MOST_READ))
      if (about !== "test") found.set(`${project_id} ${key}`, { project_id, key });
  }
  return [...found.values()];
}

/** One linter's code may cover several rules, whose messages open differently. */
function byRule(precedents: readonly StoredPrecedent[]): Map<string, StoredPrecedent[]> {
  const rules = new Map<string, StoredPrecedent[]>();
  for (const precedent of precedents) {
    const rule = precedent.code === undefined ? "" : templateOf(precedent).slice(0, 2).join(" ");
    rules.set(rule, [...(rules.get(rule) ?? []), precedent]);
  }
  return rules;
}

async function draftOf(
  store: StoreReader,
  met: readonly StoredPrecedent[],
  standing: StoredLesson | undefined,
): Promise<Pick<Draft, "content" | "sources" | "origin"> | undefined> {
  const fixes = met.filter(
    (each) => each.ending === "fixed" && ["offered", "held"].includes(standingOf(each)),
  );
  if (sessionCount(fixes) < 2) return undefined;
  const harmless = fixes.filter(({ held }) => held === null);
  const agreement = agreedEdit(harmless) ?? agreedCall(harmless) ?? agreedCall(fixes);
  if (!agreement) return undefined;
  const { title, files, writes, agreeing, needsReview } = agreement;
  const { sources, ...grounds } = await groundLesson(store, agreeing);
  const content: LessonContent = {
    kind: "playbook",
    title,
    ...grounds,
    trigger: {
      ...grounds.trigger,
      prevents: { files, ...(writes && { writes }), saves: failuresSaved(met) },
    },
  };
  if (reviewLesson(`${title}\n${content.symptom}`).length > 0) return undefined;
  const live = await store.lessons.live(agreeing[0]?.project_id ?? null, ["candidate", "canary", "active"]);
  // Two errors may have one remedy, as a file that wasn't read and a passage that isn't in it do.
  if (live.some((lesson) => lesson.title === title && lesson.id !== standing?.id)) return undefined;
  if (files.length === 0 && isAnswered(live, agreeing)) return undefined;
  // Words that are not the rules' own wait for a maintainer.
  const waits = needsReview || agreeing.some(({ held }) => held !== null);
  return { content, sources, ...(waits && { origin: "tool" }) };
}

/**
 * The failed calls in the sessions after the first that met the diagnostic. It is rounded down to a power of two, so
 * that a lesson needs a new version only when its count has doubled.
 */
function failuresSaved(met: readonly StoredPrecedent[]): number {
  const later = met.filter(({ session_id }) => session_id !== met.at(-1)?.session_id);
  const total = new Set(later.flatMap(({ failure_memory_ids }) => failure_memory_ids)).size;
  return 2 ** Math.floor(Math.log2(Math.max(1, total)));
}

/** Whether a playbook or a taboo already speaks of this error. */
function isAnswered(live: readonly LessonContent[], fixes: readonly StoredPrecedent[]): boolean {
  const learned = live.filter(({ trigger }) => trigger?.signatures.length && !trigger.prevents);
  return fixes.some(({ error }) => learned.some((lesson) => matchQuery(lesson, error) === 1));
}

/** Falling just short of a majority is no reason to take a lesson back. That none of the latest fixes follows it is. */
function hasLapsed({ title, trigger }: StoredLesson, met: readonly StoredPrecedent[]): boolean {
  const fixes = met.filter(({ ending }) => ending === "fixed");
  const latest = [...new Set(fixes.map(({ session_id }) => session_id))].slice(0, SESSIONS_TO_LAPSE);
  const writes = trigger?.prevents?.writes;
  const follows = (fix: StoredPrecedent): boolean =>
    addedWords(fix).some((word) => (writes ? word === writes : title.includes(word.replace(/^\w+=/, ""))));
  return (
    latest.length === SESSIONS_TO_LAPSE &&
    !fixes.some((fix) => latest.includes(fix.session_id) && follows(fix))
  );
}
