import type { Context } from "../core/context.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { fits, type Selection } from "../storage/erasure/reach.ts";
import type { Revelation } from "../storage/erasure/unlearn-facts.ts";
import { WordingTest } from "./erase-wording.ts";

/** The lessons to erase: those selected, and those that owe their words to the `erased` memories and runs. */
export async function doomedLessons(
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
export async function runsBehind({ store }: Context, lessonIds: readonly string[]): Promise<string[]> {
  const sources = (await store.derivations.sourcesOf(lessonIds)).map((link) => link.source_id);
  return (await store.erasures.eventsOf(sources)).map(({ run_id }) => run_id);
}

/** Learning a lesson also notes, among its project's facts, the tool or module that it found missing. */
export async function revelationsOf({ store }: Context, lessonIds: readonly string[]): Promise<Revelation[]> {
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
    id !== undefined
      ? await store.lessons.versions(id)
      : fits({ project_id: project_id ?? null }, filter)
        ? await store.lessons.list({ project_id })
        : [];
  return candidates.filter((lesson) => fits(lesson, filter)).map((lesson) => lesson.id);
}

/** By lesson, the erased steps that the learner read for it. It cites only some of the failures on its topic. */
async function shapingSteps({ store }: Context, erased: ReadonlySet<string>): Promise<Map<string, string[]>> {
  const steps = new Map<string, string[]>();
  for (const failure of await store.cases.failuresAt([...erased])) {
    const lesson = await store.lessons.byKey(failure.project_id, failure.topic);
    if (lesson) steps.set(lesson.id, [...(steps.get(lesson.id) ?? []), failure.memory_id]);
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
