import type { Context } from "../../core/context.ts";
import type { FoundFact, Moment } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact } from "../../core/records/fact.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import type { MemoryKind } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { distinctTermsOf, spellingsOf } from "../../text/index.ts";
import { type Staleness, stalenessOf } from "./staleness.ts";
import { currentOf, loadTimelines } from "./timeline.ts";

export interface CurrencyOptions extends Moment {
  filter: OwnerFilter;
  /** The kinds that the caller asked for. With facts among them, facts stay facts. */
  kinds?: readonly MemoryKind[] | undefined;
  /** What was asked. A message that is only partly outdated gives way only if that part is what was asked about. */
  query?: string | undefined;
  /** Whether a statement that wasn't found may be fetched. */
  wanted?: ((memory: StoredMemory) => boolean) | undefined;
}

/** So much of a topic's history is read. An older statement is held against these. */
const DEPTH = 100;

/**
 * Marks what is outdated and puts the current statement before it, fetching that if it wasn't found. A fact
 * is folded into the episode that states it, and a consolidated group into one hit. So pass more results than
 * the limit, best first, and cut afterwards.
 */
export async function withCurrency<T extends Scored>(
  context: Context,
  results: T[],
  options: CurrencyOptions,
): Promise<T[]> {
  const stating = results.filter(
    ({ kind, origin }) => kind === "fact" || (kind === "episode" && origin !== "tool"),
  );
  const facts = await context.store.facts.of(stating.map(({ id }) => id));
  if (facts.length === 0) return results;

  const folded = options.kinds?.includes("fact")
    ? results
    : await foldIntoSources(context, results, facts, options);
  const successors = await successorsOf(context, facts, options);
  const ordered =
    successors.size === 0 ? folded : await currentFirst(context, folded, { facts, successors }, options);
  return foldGroups(context, ordered, facts);
}

/** The facts that now stand in place of what a memory says, by the id of that fact or episode. */
async function successorsOf(
  context: Context,
  facts: FoundFact[],
  { as_of, known_at }: Moment,
): Promise<Map<string, Fact[]>> {
  const { aliases } = context.settings;
  const contested = facts.filter((fact) => fact.contested || spellingsOf(fact.topic, aliases).length > 1);
  const successors = new Map<string, Fact[]>();
  if (contested.length === 0) return successors;

  for (const timeline of await loadTimelines(context, contested, {
    as_of,
    known_at,
    depth: DEPTH,
    including: contested,
  })) {
    for (const [outdated, next] of timeline.replacedBy) {
      const current = currentOf(timeline, next);
      successors.set(outdated.memory_id, [current]);
      // A text that tells of a change states the old value too, and is no less current for that.
      if (current.source_id === outdated.source_id) continue;
      successors.set(outdated.source_id, [...(successors.get(outdated.source_id) ?? []), current]);
    }
  }
  return successors;
}

async function currentFirst<T extends Scored>(
  context: Context,
  results: T[],
  { facts, successors }: { facts: Fact[]; successors: Map<string, Fact[]> },
  { filter, kinds, query = "", wanted: isWanted = () => true }: CurrencyOptions,
): Promise<T[]> {
  const found = new Map<string, StoredMemory>(results.map((result) => [result.id, result]));
  const wanted = results.flatMap(({ id }) => successors.get(id) ?? []).filter((fact) => admits(filter, fact));
  const missing = wanted.flatMap((fact) => [fact.memory_id, fact.source_id]).filter((id) => !found.has(id));
  for (const memory of await context.store.memories.get([...new Set(missing)])) found.set(memory.id, memory);

  /** The episode, unless facts were asked for or the episode doesn't spell the fact out. */
  const standIn = (fact: Fact, like: T): StoredMemory | undefined => {
    const [own, source] = [found.get(fact.memory_id), found.get(fact.source_id)];
    if (kinds) return like.kind === "fact" ? own : source;
    return own?.origin === "rule" || source?.text.toLowerCase().includes(fact.value.toLowerCase())
      ? source
      : own;
  };

  const marksOf = (memory: StoredMemory): Staleness => {
    if (memory.kind === "fact" || !successors.has(memory.id)) return { outdated: successors.has(memory.id) };
    const stated = facts.filter(({ source_id }) => source_id === memory.id);
    return stalenessOf(memory.text, stated, ({ memory_id }) => successors.has(memory_id));
  };

  const ordered = new Map<string, T>();
  for (const result of results) {
    const marks = marksOf(result);
    const givesWay = marks.outdated || asksAbout(query, result.text, marks.outdated_parts ?? []);
    for (const fact of (givesWay && successors.get(result.id)) || []) {
      const current = admits(filter, fact) ? standIn(fact, result) : undefined;
      if (!current || ordered.has(current.id) || !isWanted(current)) continue;
      ordered.set(current.id, { ...result, ...current, score: result.score, ...marksOf(current) });
    }
    if (!ordered.has(result.id)) ordered.set(result.id, { ...result, ...marks });
  }
  return [...ordered.values()];
}

/** Whether the query has at least as many words in these parts of a text as in the rest of it. */
function asksAbout(query: string, text: string, parts: readonly string[]): boolean {
  if (parts.length === 0) return false;
  const asked = new Set(distinctTermsOf(query));
  const matches = (words: string): number => distinctTermsOf(words).filter((term) => asked.has(term)).length;
  return matches(parts.join(" ")) >= matches(parts.reduce((rest, part) => rest.replace(part, " "), text));
}

/** A timeline is within one project and user already, but may span agents and sessions. */
function admits({ agent_id, session_id }: OwnerFilter, fact: Fact): boolean {
  return (agent_id ?? fact.agent_id) === fact.agent_id && (session_id ?? fact.session_id) === fact.session_id;
}

type Scored = StoredMemory & { score: number };

/** A lesson in one of these no longer holds its statements together. */
const UNMERGED = new Set<LessonStatus>(["rejected", "rolled_back", "demoted", "expired"]);

/** An episode with more text than this beside its fact has something else to say, and keeps its place. */
const SPARE_CHARACTERS = 30;

/** Gives each fact's place to its episode, where that says as much, so that one statement takes one place. */
async function foldIntoSources<T extends Scored>(
  { store }: Context,
  results: T[],
  facts: readonly FoundFact[],
  { wanted = () => true }: CurrencyOptions,
): Promise<T[]> {
  if (!results.some(({ kind }) => kind === "fact")) return results;
  const byId = new Map(facts.map((fact) => [fact.memory_id, fact]));
  const found = new Map<string, StoredMemory>(results.map((result) => [result.id, result]));
  const missing = new Set(
    results.flatMap(({ id }) => byId.get(id)?.source_id ?? []).filter((id) => !found.has(id)),
  );
  for (const source of await store.memories.get([...missing])) found.set(source.id, source);

  const folded = new Map<string, T>();
  for (const result of results) {
    const fact = byId.get(result.id);
    const source = fact && found.get(fact.source_id);
    const spelledOut =
      result.origin === "rule" || (fact && source?.text.toLowerCase().includes(fact.value.toLowerCase()));
    const hit =
      source && spelledOut && wanted(source) ? { ...result, ...source, score: result.score } : result;
    if (!folded.has(hit.id)) folded.set(hit.id, hit);
  }
  return [...folded.values()];
}

/** Keeps the best hit of each consolidated group, with the group's lesson and sources in its metadata. */
async function foldGroups<T extends Scored>(
  { store }: Context,
  results: T[],
  facts: readonly FoundFact[],
): Promise<T[]> {
  const grouped = facts.filter((fact) => fact.group_key !== null);
  if (grouped.length === 0) return results;
  const groups = new Map<string | null, { lesson_id: string; sources: string[] } | undefined>();
  for (const { group_key, project_id, user_id } of grouped) {
    if (group_key === null || groups.has(group_key)) continue;
    const lesson = await store.lessons.byKey(project_id, group_key, user_id);
    const sources = lesson?.sources.flatMap((source) => source.memory_id ?? []) ?? [];
    groups.set(
      group_key,
      lesson && !UNMERGED.has(lesson.status) ? { lesson_id: lesson.id, sources } : undefined,
    );
  }

  const shown = new Set<string>();
  return results.flatMap((result) => {
    const fact = grouped.find(
      ({ memory_id, source_id }) => memory_id === result.id || source_id === result.id,
    );
    const consolidated = fact && groups.get(fact.group_key);
    if (!fact || !consolidated || result.outdated) return [result];
    if (shown.has(consolidated.lesson_id))
      return result.text.length > fact.text.length + SPARE_CHARACTERS ? [result] : [];
    shown.add(consolidated.lesson_id);
    return [{ ...result, metadata: { ...result.metadata, consolidated } }];
  });
}

/** The same memories in the same order, with `outdated` set as recall would set it. */
export async function markOutdated(
  context: Context,
  memories: readonly StoredMemory[],
  filter: OwnerFilter,
): Promise<StoredMemory[]> {
  const marked = new Map<string, StoredMemory>();
  // Kind by kind, so that no fact is folded into its episode.
  for (const kind of new Set(memories.map((memory) => memory.kind))) {
    const ofKind = memories
      .filter((memory) => memory.kind === kind)
      .map((memory) => ({ score: 1, ...memory }));
    for (const memory of await withCurrency(context, ofKind, { filter, kinds: [kind] }))
      marked.set(memory.id, memory);
  }
  return memories.map((memory) => {
    const { outdated = false, outdated_parts } = marked.get(memory.id) ?? {};
    return { ...memory, outdated, ...(outdated_parts && { outdated_parts }) };
  });
}
