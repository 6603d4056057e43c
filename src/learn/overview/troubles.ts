import {
  advise,
  type Knowledge,
  sessionCount,
  standingOf,
  suppresses,
  wordPrecedent,
} from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import { lessonView } from "../../core/records/lesson-view.ts";
import type { Trouble } from "../../core/records/overview.ts";
import type { Precedent, StoredPrecedent } from "../../core/records/precedent.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { compareText } from "../../core/wording.ts";
import { titleForAgents } from "../../gate/index.ts";
import { symptomOf } from "../precedents/ground-lesson.ts";

/** Every time that one diagnostic was met, newest first. */
type Met = [StoredPrecedent, ...StoredPrecedent[]];

/** Of a project's precedents, the newest so many are counted. */
export const MOST_PRECEDENTS = 50_000;
/** An error's words are taken from its newest so many occurrences. */
const MOST_COMPARED = 30;
/** A fix that changes a call fits only some calls, so several of the newest failures are tried. */
const MOST_TRIED = 3;

/** The diagnostics that more than one session has met, the costliest first. `precedents` are newest first. */
export function recurringIn(precedents: readonly StoredPrecedent[]): Met[] {
  // A filter may have cut a lint's rule off its message. It is the same trouble as where the rule was seen.
  const coded = precedents.filter(({ about, code }) => about === "code" && code !== undefined);
  const keyByWording = new Map(coded.map(({ wording, key }) => [wording, key]));
  const byKey = new Map<string, Met>();
  for (const each of precedents) {
    const key = (each.code === undefined && keyByWording.get(each.wording)) || each.key;
    if (!byKey.get(key)?.push(each)) byKey.set(key, [each]);
  }
  return [...byKey]
    .map(([key, met]) => ({ key, met, sessions: sessionCount(met), calls: failedCallsOf(met).length }))
    .filter(({ sessions }) => sessions > 1)
    .sort((a, b) => b.calls - a.calls || b.sessions - a.sessions || compareText(a.key, b.key))
    .map(({ met }) => met);
}

/** A time for each call that showed any of these diagnostics. A retry goes by the time of the call that it repeats. */
export function failedCallsOf(precedents: readonly Precedent[]): string[] {
  const calls = precedents.flatMap(({ at, failure_memory_ids }) =>
    failure_memory_ids.map((id) => [id, at] as const),
  );
  return [...new Map(calls).values()];
}

export function describeTrouble(
  met: Met,
): Pick<Trouble, "key" | "code" | "error" | "sessions" | "failed_calls" | "last_seen"> {
  const [newest] = met;
  const { key, code } = met.find((each) => each.code !== undefined) ?? newest;
  return {
    key,
    code: code ?? null,
    error: symptomOf(met.slice(0, MOST_COMPARED)) || symptomOf([newest]) || newest.error,
    sessions: sessionCount(met),
    failed_calls: failedCallsOf(met).length,
    last_seen: newest.at,
  };
}

/** What `advise` says when the error is met again, and the lesson that was drawn from it, which may come earlier. */
export async function answerTo(
  met: Met,
  knowledge: Knowledge,
  lessons: readonly StoredLesson[],
): Promise<Pick<Trouble, "answer" | "lesson" | "precedent">> {
  const drawn = lessons.filter((lesson) => isDrawnFrom(lesson, met));
  // Asking costs the most, and is not needed for an error's own lesson. A convention leaves the failure to precedents.
  const own = drawn.find((lesson) => isReleased(lesson) && !lesson.trigger?.prevents);
  const given = own?.id ?? (await givenFor(met, knowledge));
  const inUse = lessons.find(({ id }) => id === given) ?? drawn.find(isReleased);
  const shown = met.find(({ id, held }) => id === given && held === null);
  const lesson = inUse ?? drawn[0];
  const found = {
    lesson: lesson
      ? { id: lesson.id, title: isReleased(lesson) ? lessonView(lesson).title : titleForAgents(lesson) }
      : null,
    precedent: shown
      ? {
          id: shown.id,
          text: wordPrecedent(shown),
          mends: shown.deeds.some(({ did }) => did === "edit") && !suppresses(shown),
        }
      : null,
  };
  if (inUse) return { ...found, answer: "lesson" };
  if (shown?.ending === "fixed") return { ...found, answer: "precedent" };
  if (lesson) return { ...found, answer: "waiting" };
  if (shown) return { ...found, answer: "dead_end" };
  const fixes = met.filter(({ ending }) => ending === "fixed").map(standingOf);
  if (fixes.includes("offered") && !(await knowledge.offersPrecedents())) return { ...found, answer: "off" };
  return { ...found, answer: fixes.includes("held") ? "held" : "none" };
}

/** The id of the first thing that an agent would be given after one of the newest failures. */
async function givenFor(met: Met, knowledge: Knowledge): Promise<string | undefined> {
  for (const { tool, call, error, about, key, wording, code, file, names } of met.slice(0, MOST_TRIED)) {
    const failed = {
      call: { tool, input: tool === SHELL_TOOL ? { command: call } : {} },
      diagnostics: [{ about, key, wording, code, file, names, line: error }],
      seen: [],
    };
    const { given } = await advise(knowledge, { about: "failure", error, problem: true, failed });
    if (given[0]) return given[0].id;
  }
  return undefined;
}

/** Gives every time that a lesson's error was met, by the precedents that it was drawn from. It reads each project once. */
export function occurrenceFinder({ store }: Context): (lesson: StoredLesson) => Promise<Precedent[]> {
  const known = new Map<string | null, Met[]>();
  return async (lesson) => {
    const { project_id } = lesson;
    const recurring =
      known.get(project_id) ?? recurringIn(await store.precedents.list({ project_id }, MOST_PRECEDENTS));
    known.set(project_id, recurring);
    return recurring.filter((met) => isDrawnFrom(lesson, met)).flat();
  };
}

/** One output may hold several diagnostics, so a lesson is about the one that most of the failures it cites have. */
function isDrawnFrom({ sources }: StoredLesson, met: Met): boolean {
  const cited = sources.filter(({ shows }) => shows === "failure");
  const shared = cited.filter(({ memory_id = "" }) =>
    met.some(({ failure_memory_ids }) => failure_memory_ids.includes(memory_id)),
  );
  return shared.length > cited.length / 2;
}
