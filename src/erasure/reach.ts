import type { Context } from "../core/context.ts";
import type { Holding } from "../core/ports/erasure-records.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { Owner, OwnerFilter } from "../core/records/owner.ts";
import { allVersions } from "../memory/index.ts";
import { termsOf } from "../text/index.ts";

const OWNERS = ["project_id", "user_id", "agent_id", "session_id"] as const;

/** The records to retract or erase. Each field that is given narrows the others. */
export interface Selection extends OwnerFilter {
  id?: string | undefined;
}

/** The selected records, with all that was drawn from them. */
export interface Reach {
  holdings: Holding[];
  /** The sessions that the selected owner shares with nobody. */
  sessions: string[];
  /** The ids of the lessons, datasets and cases that rest on these memories or on their sessions. */
  resting: string[];
}

export async function reachOf(context: Context, selection: Selection): Promise<Reach> {
  const { holdings, sessions } =
    selection.id === undefined
      ? await ownedBy(context, selection)
      : { holdings: await named(context, selection.id, selection), sessions: [] };

  const reached = new Map(holdings.map((holding) => [`${holding.type} ${holding.id}`, holding]));
  const resting = new Set<string>();
  let sources = idsOf(holdings, "memory");
  while (sources.length > 0) {
    const derived = await derivedIds(context, sources);
    const memories = await context.store.memories.get(derived);
    for (const id of derived) resting.add(id);
    for (const { id } of memories) resting.delete(id);
    const fresh = memories.filter(({ id }) => !reached.has(`memory ${id}`));
    for (const memory of fresh) reached.set(`memory ${memory.id}`, holdingOf("memory", memory));
    sources = fresh.map(({ id }) => id);
  }
  if (selection.id !== undefined) {
    for (const problem of await problemsQuoting(context, idsOf([...reached.values()], "memory")))
      reached.set(`problem ${problem.id}`, problem);
  }
  for (const id of await derivedIds(context, [...sessions, ...valuesOf(holdings, "session_id")]))
    resting.add(id);
  return { holdings: [...reached.values()], sessions, resting: [...resting] };
}

export function idsOf(holdings: readonly Holding[], type: Holding["type"]): string[] {
  return holdings.filter((holding) => holding.type === type).map(({ id }) => id);
}

/** The distinct projects, users or sessions of these records. */
export function valuesOf(records: readonly Owner[], field: keyof Owner): string[] {
  return [...new Set(records.flatMap((record) => record[field] ?? []))];
}

export function fits(record: Partial<Owner>, filter: OwnerFilter): boolean {
  return OWNERS.every((field) => filter[field] === undefined || filter[field] === record[field]);
}

/** Requests for lessons and their outcomes often name a session but no user, so they go with the session. */
async function ownedBy({ store }: Context, filter: OwnerFilter): Promise<Omit<Reach, "resting">> {
  const holdings = await store.erasures.holdings(filter);
  const isAnothers = (record: Owner): boolean =>
    OWNERS.some((field) => filter[field] !== undefined && ![null, filter[field]].includes(record[field]));

  const sessions: string[] = [];
  for (const session_id of filter.session_id === undefined
    ? valuesOf(holdings, "session_id")
    : [filter.session_id]) {
    const all = await store.erasures.holdings({ session_id });
    if (all.some(isAnothers) || (all.length > 0 && holdings.length === 0)) continue;
    sessions.push(session_id);
    for (const each of all) if (each.type === "problem" || each.type === "exposure") holdings.push(each);
  }
  return { holdings, sessions };
}

async function named(context: Context, id: string, filter: OwnerFilter): Promise<Holding[]> {
  const { memories, runs } = context.store;
  const [run] = await runs.get([id]);
  const found = await memories.get(run ? await runs.memoryIds(id) : [id]);
  if (!fits(run ?? found[0] ?? {}, filter)) return [];
  const sources = await sourcesThatSayIt(context, found);
  const all = [...found, ...sources, ...(await versionsThatRepeat(context, found, sources))];
  return [...(run ? [holdingOf("run", run)] : []), ...all.map((memory) => holdingOf("memory", memory))];
}

/** A hook matches each prompt, call and error against the lessons, and the request keeps what it asked, cut short. */
async function problemsQuoting({ store }: Context, memoryIds: readonly string[]): Promise<Holding[]> {
  const memories = await store.memories.get(memoryIds);
  const found: Holding[] = [];
  for (const session_id of valuesOf(memories, "session_id")) {
    const said = memories
      .filter((each) => each.session_id === session_id)
      .map(({ text }) => new Set(termsOf(text)));
    for (const problem of await store.exposures.problems({ session_id })) {
      const asked = termsOf(problem.query);
      if (said.some((terms) => asked.filter((term) => terms.has(term)).length > asked.length / 2))
        found.push(holdingOf("problem", { ...problem, id: problem.receipt, agent_id: null }));
    }
  }
  return found;
}

/**
 * Taking out a fact would achieve nothing while the sentence that states it is still recalled. The same holds
 * for a tool call that was stored once before its result came.
 */
async function sourcesThatSayIt({ store }: Context, memories: StoredMemory[]): Promise<StoredMemory[]> {
  const byId = new Map(memories.map((memory) => [memory.id, memory]));
  const found: StoredMemory[] = [];
  for (const { derived_id, source_id } of await store.derivations.sourcesOf([...byId.keys()])) {
    const derived = byId.get(derived_id);
    const [source] = await store.memories.get([source_id]);
    if (derived && source && says(source, derived)) found.push(source);
  }
  return found;
}

/** A memory's other versions may state the same fact, as when only its metadata was revised. */
async function versionsThatRepeat(
  context: Context,
  memories: StoredMemory[],
  sources: StoredMemory[],
): Promise<StoredMemory[]> {
  const facts = memories.filter(({ kind }) => kind === "fact");
  const found: StoredMemory[] = [];
  for (const source of facts.length > 0 ? sources : []) {
    const repeats = (version: StoredMemory): boolean =>
      version.text === source.text || facts.some((fact) => holdsValue(version, fact));
    found.push(...(await allVersions(context, source.id)).filter(repeats));
  }
  return found;
}

function says(source: StoredMemory, derived: StoredMemory): boolean {
  if (derived.kind !== "fact") return derived.kind === "episode";
  return derived.origin === "rule" || holdsValue(source, derived);
}

function holdsValue({ text }: StoredMemory, fact: StoredMemory): boolean {
  return text.toLowerCase().includes(String(fact.metadata.value).toLowerCase());
}

async function derivedIds({ store }: Context, sourceIds: readonly string[]): Promise<string[]> {
  return [...new Set((await store.derivations.derivedFrom(sourceIds)).map((link) => link.derived_id))];
}

function holdingOf(type: Holding["type"], record: Owner & { id: string }): Holding {
  const { id, project_id, user_id, agent_id, session_id } = record;
  return { type, id, project_id, user_id, agent_id, session_id };
}
