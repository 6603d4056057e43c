import { harmOf, harmOfChange } from "../calls/index.ts";
import type { Context } from "../core/context.ts";
import type { Failure } from "../core/records/case.ts";
import type { OwnerFilter } from "../core/records/owner.ts";
import type { Leftovers } from "../core/records/reports.ts";
import type { RecordedRun } from "../core/records/run.ts";
import { groupBy, RECURRING, sessionsOf, situate } from "../memory/index.ts";
import { symptomOf } from "./drafting/word-error.ts";
import { wordFix } from "./drafting/word-fix.ts";

const FAILURES_CONSIDERED = 2000;
const MOST_SHOWN = 10;

/** What recent runs show that falls short of a lesson. Errors of set-up come first, then the most frequent and newest. */
export async function leftovers(context: Context, filter: OwnerFilter): Promise<Leftovers> {
  const { store } = context;
  const recent = await store.cases.recentFailures({ project_id: filter.project_id }, FAILURES_CONSIDERED);
  const runs = await store.runs.get([...new Set(recent.map(({ run_id }) => run_id))]);
  const projects = new Map(
    runs.filter((run) => isOwned(run, filter)).map(({ id, project }) => [id, project]),
  );
  const owned = await situate(context, recent.filter(({ run_id }) => projects.has(run_id)).reverse());
  const topics = [...groupBy(owned, ({ project_id, topic }) => [`${project_id} ${topic}`]).values()];

  const found: Leftovers = { one_off_fixes: [], near_misses: [] };
  for (const alike of topics.sort((a, b) => weightOf(b) - weightOf(a))) {
    const [first] = alike;
    const fixed = alike.find(({ fix }) => fix?.parts.some(({ evident }) => evident));
    const isWanted = fixed
      ? found.one_off_fixes.length < MOST_SHOWN
      : found.near_misses.length < MOST_SHOWN && isNearMiss(alike);
    if (!first || !isWanted || (await hasLesson(context, first))) continue;
    const project = projects.get(first.run_id) ?? null;
    if (fixed) {
      if (context.actor.role !== "maintainer" && mayHarm(fixed)) continue;
      const advice = wordFix(fixed.fix?.parts.filter(({ evident }) => evident) ?? [], [fixed]);
      found.one_off_fixes.push({
        project,
        symptom: symptomOf([fixed]),
        ...advice,
        session_id: fixed.session_id,
      });
    } else {
      found.near_misses.push({
        project,
        symptom: symptomOf(alike),
        sessions: sessionsOf(alike),
        reason: reasonOf(alike),
      });
    }
  }
  return found;
}

function mayHarm({ call, fix, error }: Failure): boolean {
  if (!fix) return false;
  const change = harmOfChange({ failed: call, fixed: fix.call, error: error.line });
  return change !== undefined || fix.parts.some((part) => part.call && harmOf(part.call));
}

async function hasLesson({ store }: Context, { project_id, topic, run_id }: Failure): Promise<boolean> {
  const [run] = await store.runs.get([run_id]);
  for (const user_id of new Set([null, run?.user_id ?? null]))
    if (await store.lessons.byKey(project_id, topic, user_id)) return true;
  return false;
}

function isOwned(run: RecordedRun, filter: OwnerFilter): boolean {
  return (["user_id", "agent_id", "session_id"] as const).every(
    (field) => (filter[field] ?? run[field]) === run[field],
  );
}

function weightOf(alike: readonly Failure[]): number {
  const [first] = alike;
  const isSetUp = first !== undefined && !["other", "missing_file"].includes(first.error.cause);
  return sessionsOf(alike) + 2 * Number(isSetUp) + Number(alike.some(({ scratch }) => !scratch));
}

/** A test or a throwaway script that fails in some way of its own is the bug being reproduced. */
function isNearMiss(alike: readonly Failure[]): boolean {
  return (
    sessionsOf(
      alike.filter(({ scratch, amid_faults, error }) => !(scratch || amid_faults) || error.cause !== "other"),
    ) >= RECURRING
  );
}

function reasonOf(alike: readonly Failure[]): string {
  if (alike.some(({ fix }) => fix)) return "No one fix worked in two sessions.";
  return "No command was seen to fix it, and there is no one call that nearly always fails this way.";
}
