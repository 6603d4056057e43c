import type { Context } from "../../core/context.ts";
import type { FoundFact, Moment } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact } from "../../core/records/fact.ts";
import type { MemoryKind } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { foldGroups, foldIntoSources, type Scored } from "./fold-results.ts";
import { loadTimelines } from "./load-timelines.ts";
import { currentOf } from "./timeline.ts";
import { spellingsOf } from "./topic.ts";

export interface CurrencyOptions extends Moment {
  filter: OwnerFilter;
  /** The kinds that the caller asked for. With facts among them, facts stay facts. */
  kinds?: readonly MemoryKind[] | undefined;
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

  const folded = options.kinds?.includes("fact") ? results : await foldIntoSources(context, results, facts);
  const successors = await successorsOf(context, facts, options);
  const ordered = successors.size === 0 ? folded : await currentFirst(context, folded, successors, options);
  return foldGroups(context, ordered, facts);
}

/** The facts that now stand in place of what each outdated memory says, by that memory's id. */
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
  successors: Map<string, Fact[]>,
  { filter, kinds }: CurrencyOptions,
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

  const ordered = new Map<string, T>();
  for (const result of results) {
    for (const fact of successors.get(result.id) ?? []) {
      const current = admits(filter, fact) ? standIn(fact, result) : undefined;
      if (!current || ordered.has(current.id)) continue;
      ordered.set(current.id, {
        ...result,
        ...current,
        score: result.score,
        outdated: successors.has(current.id),
      });
    }
    if (!ordered.has(result.id)) ordered.set(result.id, { ...result, outdated: successors.has(result.id) });
  }
  return [...ordered.values()];
}

/** A timeline is within one project and user already, but may span agents and sessions. */
function admits({ agent_id, session_id }: OwnerFilter, fact: Fact): boolean {
  return (agent_id ?? fact.agent_id) === fact.agent_id && (session_id ?? fact.session_id) === fact.session_id;
}
