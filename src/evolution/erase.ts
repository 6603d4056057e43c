import { type Context, inTransaction } from "../core/context.ts";
import { newId } from "../core/ids.ts";
import type { Extent } from "../core/ports/erasure-records.ts";
import { SUMMARIES_LOCK } from "../reflection/summaries/open-items.ts";
import { idsOf, reachOf, type Selection, valuesOf } from "../storage/erasure/reach.ts";
import { reopenRuns } from "../storage/erasure/reopen-runs.ts";
import { tombstonesOfEvents } from "../storage/erasure/tombstones.ts";
import { unlearnFacts } from "../storage/erasure/unlearn-facts.ts";
import { RUNS_LOCK } from "../storage/runs/next-revision.ts";
import { doomedLessons, revelationsOf, runsBehind } from "./erase-lessons.ts";
import { eraseMentions } from "./erase-mentions.ts";
import { flagLostEvidence } from "./flag-lost-evidence.ts";

/** An erasure, worked out without changing anything. */
export interface Plan extends Extent {
  /** The projects that lose something. */
  projects: string[];
  /** The lessons that stay, and rested on something that goes. */
  bereft: string[];
}

export async function planErasure(context: Context, selection: Selection): Promise<Plan> {
  const { holdings, sessions, resting } = await reachOf(context, selection);
  const { datasets, lessons: cited } = await context.store.erasures.sortOut(resting);
  const memories = idsOf(holdings, "memory");
  const runs = idsOf(holdings, "run");
  const lessons = await doomedLessons(context, selection, cited, new Set([...memories, ...runs]));
  return {
    ...{ memories, runs, lessons, datasets, sessions },
    problems: idsOf(holdings, "problem"),
    exposures: idsOf(holdings, "exposure"),
    projects: selection.project_id === undefined ? valuesOf(holdings, "project_id") : [selection.project_id],
    bereft: cited.filter((id) => !lessons.includes(id)),
  };
}

/** Deletes the selected records and every copy of their words, atomically. Returns what it did. */
export function erase(outer: Context, selection: Selection): Promise<Plan> {
  return withWritersHeld(outer, async (context) => {
    const { erasures, runs, audit } = context.store;
    const plan = await planErasure(context, selection);
    const revealed = [...(await runs.get(plan.runs)), ...(await revelationsOf(context, plan.lessons))];
    const tombstones = await tombstonesOfEvents(context, plan.memories, plan.runs);
    const toReread = [
      ...(await erasures.eventsOf(plan.memories)).map(({ run_id }) => run_id),
      ...(await runsBehind(context, plan.lessons)),
    ];

    await flagLostEvidence(context, plan.bereft, plan.memories);
    await erasures.erase(plan);
    await erasures.bury(tombstones.map(({ name }) => ({ name })));
    await eraseMentions(context, plan, [selection.user_id ?? [], selection.agent_id ?? []].flat());
    await reopenRuns(
      context,
      (await runs.get([...new Set(toReread)])).map(({ id }) => id),
    );
    const projects = new Set([...plan.projects, ...revealed.flatMap(({ project_id }) => project_id ?? [])]);
    for (const id of await erasures.dropEmptyProjects([...projects]))
      await unlearnFacts(context, id, revealed);

    const payload = countsOf(plan);
    if (Object.values(payload).some(Boolean)) {
      await audit.append({
        at: context.now().toISOString(),
        action: "erased",
        subject_id: newId("era"),
        payload,
      });
    }
    return plan;
  });
}

export function countsOf(plan: Plan): Record<"memories" | "runs" | "lessons" | "uses", number> {
  return {
    memories: plan.memories.length,
    runs: plan.runs.length,
    lessons: plan.lessons.length,
    uses: plan.problems.length + plan.exposures.length,
  };
}

/** Runs `work` atomically, while no other process can draw anything new from the records that it walks. */
export function withWritersHeld<T>(outer: Context, work: (context: Context) => Promise<T>): Promise<T> {
  return inTransaction(outer, async (context) => {
    for (const name of ["lessons", SUMMARIES_LOCK, RUNS_LOCK, "projects", "memories"])
      await context.store.lock(name);
    return work(context);
  });
}
