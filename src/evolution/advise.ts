import { keysOf } from "../conditions/check-preconditions.ts";
import type { Context } from "../core/context.ts";
import { newId } from "../core/ids.ts";
import type { Environment } from "../core/records/environment.ts";
import type { Problem } from "../core/records/exposure.ts";
import type { Owner } from "../core/records/owner.ts";
import type { LiveLesson, StoredLesson } from "../core/records/stored-lesson.ts";
import { excerpt } from "../core/wording.ts";
import {
  type Applicable,
  matchLessons,
  type Selection,
  selectLessons,
} from "../experience/select-lessons.ts";
import { expireDue } from "./expire-due.ts";
import { LONGEST_QUERY, offerOf } from "./guidance/choose.ts";
import { recordProblem } from "./outcomes/record-problem.ts";
import { citedFileKeys, recheck } from "./recheck.ts";
import { RELEASED } from "./rules/release-policy.ts";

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
