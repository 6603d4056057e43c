import type { Context } from "../core/context.ts";
import { contentOf } from "../core/records/lesson-content.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { termsOf } from "../core/text/terms.ts";
import { fits, idsOf, type Selection } from "../storage/erasure/reach.ts";

/** The words of one record of evidence, and whether it is about to be erased. */
interface Witness {
  terms: string[];
  erased: boolean;
}

/** The lessons to erase: those selected, and those of `cited` that owe their words to the `erased` records. */
export async function doomedLessons(
  context: Context,
  selection: Selection,
  cited: readonly string[],
  erased: ReadonlySet<string>,
): Promise<string[]> {
  const doomed = new Set(await selectedLessons(context, selection));
  const read = new Map<string, Witness[]>();
  for (const id of cited.filter((each) => !doomed.has(each))) {
    const witnesses: Witness[][] = [];
    for (const { source_id } of await context.store.derivations.sourcesOf([id])) {
      if (!read.has(source_id)) read.set(source_id, await sessionWitnesses(context, source_id, erased));
      witnesses.push(read.get(source_id) ?? []);
    }
    const versions = await context.store.lessons.versions(id);
    if (owesItsWords(versions, witnesses.flat()) || losesAllEvidence(versions, erased)) doomed.add(id);
  }
  return [...doomed];
}

/** The runs that these lessons were learned from. */
export async function runsBehind({ store }: Context, lessonIds: readonly string[]): Promise<string[]> {
  const sources = (await store.derivations.sourcesOf(lessonIds)).map((link) => link.source_id);
  return (await store.erasures.eventsOf(sources)).map(({ run_id }) => run_id);
}

/** Every string and number in a JSON value. */
export function wordingIn(value: unknown): string[] {
  if (typeof value === "string" || typeof value === "number") return [String(value)];
  return value !== null && typeof value === "object" ? Object.values(value).flatMap(wordingIn) : [];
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

/** True if some version has a word that erased evidence has, and that the evidence which stays doesn't. */
function owesItsWords(versions: readonly StoredLesson[], witnesses: readonly Witness[]): boolean {
  const termsWhere = (erased: boolean): Set<string> =>
    new Set(witnesses.filter((witness) => witness.erased === erased).flatMap(({ terms }) => terms));
  const [going, staying] = [termsWhere(true), termsWhere(false)];
  return versions.some((version) => {
    const { kind, ...content } = contentOf(version);
    const given = new Set(termsOf(version.project ?? ""));
    const wording = wordingIn([content, version.checks.security.findings.map(({ quote }) => quote)]);
    return termsOf(wording.join("\n")).some(
      (term) => going.has(term) && !staying.has(term) && !given.has(term),
    );
  });
}

/** What the rules derived says nothing of its own. */
function losesAllEvidence(versions: readonly StoredLesson[], erased: ReadonlySet<string>): boolean {
  return versions.every(
    ({ origin, sources }) =>
      origin === "rule" && sources.every(({ memory_id = "" }) => erased.has(memory_id)),
  );
}

/** A lesson is tied to the session of each of its sources, so the sessions cover all that it can have drawn on. */
async function sessionWitnesses(
  { store }: Context,
  sourceId: string,
  erased: ReadonlySet<string>,
): Promise<Witness[]> {
  const holdings = await store.erasures.holdings({ session_id: sourceId });
  const memories = await store.memories.get([sourceId, ...idsOf(holdings, "memory")]);
  const runs = await store.runs.get(idsOf(holdings, "run"));
  const witness = (id: string, wording: unknown[]): Witness => ({
    terms: termsOf(wordingIn(wording).join("\n")),
    erased: erased.has(id),
  });
  return [
    ...memories.map(({ id, text, speaker, user_id }) => witness(id, [text, speaker, user_id])),
    ...runs.map((run) => witness(run.id, [run.task_class, run.approach, Object.entries(run.environment)])),
  ];
}
