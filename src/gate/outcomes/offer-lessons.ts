import {
  type Applicable,
  LONGEST_QUERY,
  matchLessons,
  offerOf,
  type Selection,
  selectLessons,
} from "../../advice/index.ts";
import { factOf, keysOf } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Problem } from "../../core/records/exposure.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { Owner } from "../../core/records/owner.ts";
import type { LiveLesson, StoredLesson } from "../../core/records/stored-lesson.ts";
import { excerpt } from "../../core/wording.ts";
import { atGate, takeStep } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { flagOf, withFlag, withoutFlags } from "../lifecycle/flags.ts";
import { RELEASED } from "../rules/release-policy.ts";
import { recordProblem } from "./record-problem.ts";

export interface Request {
  kind: Problem["kind"];
  /** The task, error or call, as it is recorded. */
  query: string;
  /** How well a lesson matches it, from 0 to 1. */
  score(lesson: LiveLesson): number;
  owner: Owner;
  environment(keys: Iterable<string>): Promise<Environment>;
  confirm?: Record<string, boolean> | undefined;
  limit: number;
}

export interface Advice {
  offered: StoredLesson[];
  blocked: Selection["blocked"];
  pending: StoredLesson[];
  /** Absent for a call that no lesson applied to, which leaves no record. */
  receipt?: string;
}

/** Chooses the lessons for a problem, and records who was shown what so that outcomes can be credited. */
export async function advise(context: Context, request: Request): Promise<Advice> {
  await expireDue(context);
  const { kind, owner, limit, confirm } = request;
  const { policy, settings, store } = context;
  const receipt = newId("rcp");
  const session_id = owner.session_id ?? receipt;
  const live = await store.lessons.live(
    owner.project_id,
    kind === "query" ? [...RELEASED, "candidate"] : RELEASED,
  );
  const matches = matchLessons(
    live,
    { session_id, policy, exploration_share: settings.exploration_share },
    request.score,
  );
  if (kind === "call" && matches.released.length === 0) return { offered: [], blocked: [], pending: [] };

  const environment = await request.environment(
    matches.released.flatMap(({ lesson }) => [...keysOf(lesson.preconditions), ...citedFileKeys(lesson)]),
  );
  const deviations = await deviationsIn(context, owner.session_id);
  const { applicable, blocked } = selectLessons(matches.released, {
    environment,
    confirm,
    deviations,
    limit,
  });
  if (kind === "call" && applicable.length === 0) return { offered: [], blocked, pending: [] };

  const shown = applicable.filter(({ arm }) => arm === "shown");
  const offered: StoredLesson[] = [];
  for (const lesson of await load(
    context,
    shown.map((each) => each.lesson),
  )) {
    offered.push(await recheck(context, lesson, environment));
  }
  warnAbout(context, applicable);
  await recordProblem(context, {
    ...{ receipt, kind, session_id, environment },
    query: excerpt(request.query, LONGEST_QUERY),
    project_id: owner.project_id,
    user_id: owner.user_id,
    at: context.now().toISOString(),
    offers: applicable.map(offerOf),
    blocked: blocked.map(({ lesson }) => lesson.id),
  });
  return { offered, blocked, pending: await load(context, matches.pending.slice(0, limit)), receipt };
}

/** How often each lesson, by id, has deviated in a session. */
export async function deviationsIn(
  { store }: Context,
  session_id: string | null,
): Promise<Map<string, number>> {
  const deviations = new Map<string, number>();
  for (const exposure of session_id === null ? [] : await store.exposures.list({ session_id })) {
    deviations.set(exposure.lesson_id, (deviations.get(exposure.lesson_id) ?? 0) + exposure.deviations);
  }
  return deviations;
}

async function load({ store }: Context, lessons: readonly LiveLesson[]): Promise<StoredLesson[]> {
  const loaded = await Promise.all(lessons.map(({ id, version }) => store.lessons.get(id, version)));
  return loaded.filter((lesson) => lesson !== undefined);
}

/** A held-out session is told nothing, since knowing might change how it works. */
function warnAbout({ warn }: Context, applicable: readonly Applicable[]): void {
  for (const { lesson, arm, differences } of applicable) {
    if (arm === "explored") {
      warn({
        code: "exploring",
        message: "Under exploration_share, this session finds its own way: playbooks are withheld.",
      });
    }
    if (arm === "shown" && differences.length > 0) {
      warn({ code: "atypical_environment", message: `${lesson.id} applies, but ${differences.join("; ")}.` });
    }
  }
}

const MOST_FILES = 20;

/** A relative path with a folder and an extension. A bare name could be anywhere, and an absolute one is not the project's. */
const PROJECT_FILE = /^(?:\.\/)?((?:\.?[\w@-]+\/)+[\w.-]*\w\.[a-z][a-z0-9]{0,5})(?::\d+)?$/i;

/** Folders that tools fill, whose files come and go. */
const GENERATED = /(?:^|\/)(?:node_modules|dist|build|out|target|tmp|coverage|\.?venv|path\/to)\//;

const ABSENCE =
  /\b(?:missing|not found|no such|ENOENT|(?:can(?:no|')t|could not) (?:find|open|resolve)|does(?: not|n't) exist)\b/i;

/** The environment keys that say whether the files that a lesson cites are there. */
function citedFileKeys(lesson: LessonContent): string[] {
  return citedFiles(lesson).map((path) => `file.${path}`);
}

/**
 * The lesson as it stands in this place. If a file that it cites is known to be gone, it is flagged, which
 * queues it for a re-check and stops it from being shown as proven. The flag goes once the files are back.
 */
async function recheck(
  context: Context,
  lesson: StoredLesson,
  environment: Environment,
): Promise<StoredLesson> {
  const facts = citedFiles(lesson).map((path) => ({ path, fact: factOf(environment, `file.${path}`) }));
  const missing = facts.filter(({ fact }) => fact === null || fact === false).map(({ path }) => path);
  const message = missing.length > 0 ? `It cites a missing file: ${missing.join(", ")}.` : undefined;
  if (message !== undefined) context.warn({ code: "missing_file", message: `${lesson.id}: ${message}` });
  const unsettled = message === undefined && facts.some(({ fact }) => fact === undefined);
  if (unsettled || message === flagOf(lesson, "missing_file")?.message) return lesson;

  const mark = (version: StoredLesson): StoredLesson =>
    message === undefined
      ? withoutFlags(version, "missing_file")
      : withFlag(version, "missing_file", message);
  // One project's files say nothing about a shared lesson's worth in the others.
  if (lesson.project_id === null) return mark(lesson);
  await atGate(context, async (inner) => {
    const current = await inner.store.lessons.get(lesson.id, lesson.version);
    const action = message === undefined ? "lesson_unflagged" : "lesson_flagged";
    if (current) await takeStep(inner, action, mark(current), { flag: "missing_file" });
  });
  return mark(lesson);
}

/** A file that the lesson itself calls missing is gone precisely where the lesson is needed. */
function citedFiles({ title, symptom, root_cause, steps = [], body = "" }: LessonContent): string[] {
  const words = [title, ...steps, body].join(" ").split(/[\s`'"()[\],;=]+/);
  const paths = words
    .filter((word) => word.length < 300 && word.includes("/"))
    .flatMap((word) => PROJECT_FILE.exec(word.replace(/[.:!?]$/, ""))?.[1] ?? []);
  return [...new Set(paths)]
    .filter((path) => !GENERATED.test(path) && !isSaidMissing(path, `${title}\n${symptom}\n${root_cause}`))
    .slice(0, MOST_FILES);
}

function isSaidMissing(path: string, text: string): boolean {
  return text.split("\n").some((line) => line.includes(path) && ABSENCE.test(line));
}
