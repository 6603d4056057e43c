import { type Context, inTransaction } from "../../core/context.ts";
import type { NewFact } from "../../core/ports/fact-records.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Claim, StatedFact } from "../../core/records/fact.ts";
import type { MemoryState, Origin } from "../../core/records/memory.ts";
import type { Owner } from "../../core/records/owner.ts";
import { appendMemories, limitWrite, type MemoryDraft } from "../retain/append-memories.ts";
import { claimOf } from "./claim-of.ts";
import { describeFact } from "./describe-fact.ts";
import { readMemory } from "./draw-facts.ts";

export interface FactEntry {
  source: StoredMemory;
  facts: readonly StatedFact[];
}

export interface Provenance {
  origin: Origin;
  state?: MemoryState | undefined;
}

interface Drawn {
  source: StoredMemory;
  claim: Claim;
  text: string;
}

/** Records each fact as a memory of kind `fact`, derived from its source. No source states one fact twice. */
export function recordFacts(
  context: Context,
  entries: readonly FactEntry[],
  provenance: Provenance,
): Promise<StoredMemory[]> {
  return record(
    context,
    entries.flatMap((entry) => claimsIn(context, entry, provenance.origin)),
    provenance,
  );
}

/**
 * Records what the rules read in these episodes. With nothing to record it makes no query.
 * `unread` says that this transaction wrote them and has recorded no fact of theirs.
 * `limited` is for a caller's write, which can still be refused as `too_large`.
 */
export async function drawAndRecordFacts(
  context: Context,
  sources: readonly StoredMemory[],
  { unread = false, limited = false } = {},
): Promise<StoredMemory[]> {
  const drawn = sources.flatMap((source) =>
    claimsIn(context, { source, facts: readMemory(source, context.settings).facts }, "rule"),
  );
  if (limited)
    limitWrite(
      "The text",
      "facts in one write",
      drawn.map(({ source }) => source.metadata),
    );
  return record(context, drawn, { origin: "rule" }, unread);
}

function claimsIn({ settings }: Context, { source, facts }: FactEntry, origin: Origin): Drawn[] {
  const { vocabulary } = settings;
  return facts.map((fact, at) => {
    // A model coins predicates freely, so nothing is known of how many values one of them holds.
    const unknown = origin === "model" && fact.quote !== undefined ? "many" : "one";
    const claim = claimOf(fact, { vocabulary, unknown, user_id: source.user_id });
    // A sentence that states just this fact is its best wording.
    const alone =
      origin === "rule" && [facts[at - 1], facts[at + 1]].every((other) => other?.quote !== fact.quote);
    return { source, claim, text: (alone && fact.quote) || describeFact(claim) };
  });
}

async function record(
  context: Context,
  drawn: Drawn[],
  provenance: Provenance,
  unread = false,
): Promise<StoredMemory[]> {
  if (drawn.length === 0) return [];
  return inTransaction(context, async (inner) => {
    await inner.store.lock("facts");
    const earlier = unread
      ? []
      : await inner.store.facts.drawnFrom([...new Set(drawn.map(({ source }) => source.id))]);
    const seen = new Set(earlier.map((claim) => identity(claim.source_id, claim)));
    const fresh = drawn.filter(({ source, claim }) => seen.size < seen.add(identity(source.id, claim)).size);
    if (fresh.length === 0) return [];

    const memories = await appendMemories(
      inner,
      fresh.map((fact) => draftOf(fact, provenance)),
    );
    const rows = fresh.map(
      ({ source, claim }, at): NewFact => ({
        source_id: source.id,
        memory_id: memories[at]?.id ?? "",
        ...ownerOf(source),
        ...claim,
      }),
    );
    await inner.store.facts.insert(rows);
    return memories;
  });
}

function identity(sourceId: string, { topic, value_key, scope_key, negated }: Claim): string {
  return JSON.stringify([sourceId, topic, value_key, scope_key, negated]);
}

function draftOf({ source, claim, text }: Drawn, { origin, state = "visible" }: Provenance): MemoryDraft {
  const { entity, predicate, value, qualifier, negated } = claim;
  return {
    kind: "fact",
    text,
    origin,
    state,
    role: source.role,
    speaker: source.speaker,
    source: source.source,
    metadata: {
      ...source.metadata,
      entity,
      predicate,
      value,
      ...(qualifier && { qualifier }),
      ...(negated && { negated }),
    },
    observation_date: source.observation_date,
    observation_date_assumed: source.observation_date_assumed,
    derived_from: [source.id],
    ...ownerOf(source),
  };
}

function ownerOf({ project_id, user_id, agent_id, session_id }: Owner): Owner {
  return { project_id, user_id, agent_id, session_id };
}
