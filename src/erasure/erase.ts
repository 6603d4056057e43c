import { mergeEnvironments } from "../conditions/index.ts";
import { type Context, inTransaction } from "../core/context.ts";
import { canonicalJson } from "../core/digest.ts";
import { newId } from "../core/ids.ts";
import type { Extent } from "../core/ports/erasure-records.ts";
import type { Environment } from "../core/records/environment.ts";
import { type Check, type Finding, LESSON_STATUSES } from "../core/records/lesson.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { dropDecisions, evaluationCheck, flagLostEvidence, replayRecorded } from "../gate/index.ts";
import {
  commonFacts,
  nextRevision,
  RUNS_LOCK,
  rememberFacts,
  SUMMARIES_LOCK,
  tombstonesOfEvents,
} from "../memory/index.ts";
import { wordingIn } from "../text/index.ts";
import { dropNotes } from "./drop-notes.ts";
import { WordingTest } from "./erase-wording.ts";
import { fits, idsOf, reachOf, type Selection, valuesOf } from "./reach.ts";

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
    await dropNotes(context, selection);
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
      await dropDecisions(context);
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

/** The lessons to erase: those selected, and those that owe their words to the `erased` memories and runs. */
async function doomedLessons(
  context: Context,
  selection: Selection,
  cited: readonly string[],
  erased: ReadonlySet<string>,
): Promise<string[]> {
  const doomed = new Set(await selectedLessons(context, selection));
  const shaping = await shapingSteps(context, erased);
  const test = new WordingTest(context.store, erased);
  for (const id of new Set([...cited, ...shaping.keys()])) {
    if (doomed.has(id)) continue;
    const versions = await context.store.lessons.versions(id);
    if (losesAllEvidence(versions, erased) || (await test.owes(id, versions, shaping.get(id) ?? [])))
      doomed.add(id);
  }
  return [...doomed];
}

/** The runs that these lessons were learned from. */
async function runsBehind({ store }: Context, lessonIds: readonly string[]): Promise<string[]> {
  const sources = (await store.derivations.sourcesOf(lessonIds)).map((link) => link.source_id);
  return (await store.erasures.eventsOf(sources)).map(({ run_id }) => run_id);
}

/** Learning a lesson also notes, among its project's facts, the tool or module that it found missing. */
async function revelationsOf({ store }: Context, lessonIds: readonly string[]): Promise<Revelation[]> {
  const found: Revelation[] = [];
  for (const id of lessonIds) {
    for (const { origin, project_id, preconditions } of await store.lessons.versions(id)) {
      const environment = preconditions?.typical_env;
      if (origin === "rule" && typeof environment === "object") found.push({ project_id, environment });
    }
  }
  return found;
}

async function selectedLessons({ store }: Context, { id, ...filter }: Selection): Promise<string[]> {
  const { project_id } = filter;
  const candidates =
    id === undefined ? await store.lessons.list({ project_id }) : await store.lessons.versions(id);
  return candidates.filter((lesson) => fits(lesson, filter)).map((lesson) => lesson.id);
}

/** By lesson, the erased steps that the learner read for it. It cites only some of the failures on its topic. */
async function shapingSteps({ store }: Context, erased: ReadonlySet<string>): Promise<Map<string, string[]>> {
  const steps = new Map<string, string[]>();
  for (const failure of await store.cases.failuresAt([...erased])) {
    const [step] = await store.memories.get([failure.memory_id]);
    for (const user_id of new Set([null, step?.user_id ?? null])) {
      const lesson = await store.lessons.byKey(failure.project_id, failure.topic, user_id);
      if (lesson) steps.set(lesson.id, [...(steps.get(lesson.id) ?? []), failure.memory_id]);
    }
  }
  return steps;
}

/** What the rules derived says nothing of its own. */
function losesAllEvidence(versions: readonly StoredLesson[], erased: ReadonlySet<string>): boolean {
  return versions.every(
    ({ origin, sources }) =>
      origin === "rule" && sources.every(({ memory_id = "" }) => erased.has(memory_id)),
  );
}

/** What an erased run or lesson said of its project's environment. */
interface Revelation {
  project_id: string | null;
  environment: Environment;
}

/** Takes what erased records revealed out of a project's last known facts. Its other runs say what stands instead. */
async function unlearnFacts(
  context: Context,
  project_id: string,
  erased: readonly Revelation[],
): Promise<void> {
  const { projects, runs } = context.store;
  const revealed = new Set(
    erased
      .filter((each) => each.project_id === project_id)
      .flatMap(({ environment }) => Object.keys(mergeEnvironments(environment))),
  );
  if (revealed.size === 0) return;

  await context.store.lock(`project-facts:${project_id}`);
  const known = Object.entries(await projects.facts(project_id));
  const kept = known.filter(([key]) => !revealed.has(key));
  if (kept.length === known.length) return;
  await projects.setFacts(project_id, Object.fromEntries(kept));

  const remaining = await runs.changedSince(0, { project_id });
  remaining.sort((a, b) => a.started_at.localeCompare(b.started_at));
  const newestOfEach = new Map(remaining.map((run) => [canonicalJson(run.environment), run]));
  for (const { user_id, environment, started_at } of newestOfEach.values()) {
    await rememberFacts(context, { id: project_id }, commonFacts(user_id, environment), started_at);
  }
}

const WITHHELD = "What this said was erased.";
const SEPARATOR = /[^\p{L}\p{N}_-]+/gu;

/**
 * Clears an erasure's traces from the lessons that stay: findings that quote its cases or name its sessions or
 * `owners`, and the audit payloads that do. Call it once the records are deleted.
 */
async function eraseMentions(context: Context, extent: Extent, owners: string[]): Promise<void> {
  const { lessons, audit, erasures } = context.store;
  const mentions = mentionsOf([...extent.sessions, ...owners]);
  if (extent.sessions.length + extent.datasets.length + extent.lessons.length + owners.length === 0) return;
  const datasets = new Set(extent.datasets);
  const sessions = new Set(extent.sessions);

  const changed = new Set<string>();
  for (const lesson of await lessons.list({ status: LESSON_STATUSES })) {
    const { recorded } = lesson.evaluations;
    // A displacement quotes a case of another lesson's dataset.
    const stale =
      datasets.has(recorded.dataset_hash) ||
      recorded.findings.some(({ code }) => code === "displaces_lesson");
    const sources = lesson.sources.filter(
      (each) => each.memory_id !== undefined || !sessions.has(each.session_id),
    );
    const cleared = withoutMentions({ ...lesson, sources }, mentions, datasets);
    if (!stale && JSON.stringify(cleared) === JSON.stringify(lesson)) continue;
    await lessons.update(stale ? await replayRecorded(context, cleared) : cleared);
    changed.add(lesson.id);
  }
  for (const subject_id of changed) {
    const telling = (await audit.list({ subject_id })).filter(({ payload }) =>
      wordingIn(payload).some(mentions),
    );
    await erasures.blankAudit(telling.map(({ sequence }) => sequence));
  }
}

function withoutMentions(
  lesson: StoredLesson,
  mentions: (text: string) => boolean,
  datasets: ReadonlySet<string>,
): StoredLesson {
  const clear = (findings: Finding[], all = false): Finding[] =>
    findings.map((each) =>
      all || wordingIn(each).some(mentions) ? { code: each.code, message: WITHHELD } : each,
    );
  const cleared = <T extends Check & { dataset_hash?: string }>(check: T): T => ({
    ...check,
    findings: clear(check.findings, datasets.has(check.dataset_hash ?? "")),
  });
  const { recorded, requested } = lesson.evaluations;
  const evaluations = { recorded: cleared(recorded), ...(requested && { requested: cleared(requested) }) };
  const quoting = lesson.checks.evaluation.findings.some(({ code }) => code !== "not_run");
  const evaluation = quoting ? evaluationCheck(evaluations) : lesson.checks.evaluation;
  return {
    ...lesson,
    evaluations,
    flags: clear(lesson.flags),
    checks: { ...lesson.checks, security: cleared(lesson.checks.security), evaluation },
  };
}

/** Whether a text holds one of `names` as whole words, so that the session `s1` is not found in `s12`. */
function mentionsOf(names: readonly string[]): (text: string) => boolean {
  const spaced = (text: string): string => ` ${text.replace(SEPARATOR, " ").trim()} `;
  const wanted = names.map(spaced);
  return (text) => {
    const words = spaced(text);
    return wanted.some((name) => words.includes(name));
  };
}

/** Drops what was worked out from these runs, so that the next consolidation reads them afresh. Hold `RUNS_LOCK`. */
export async function reopenRuns(context: Context, runIds: Iterable<string>): Promise<void> {
  const { cases, runs } = context.store;
  for (const id of new Set(runIds)) {
    await context.store.lock(`cases:${id}`);
    await cases.replace(id, []);
    await runs.update(id, { revision: await nextRevision(context) });
  }
}
