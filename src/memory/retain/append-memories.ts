import { type Context, inTransaction } from "../../core/context.ts";
import { tooLarge } from "../../core/errors.ts";
import { newId } from "../../core/ids.ts";
import { onceEach } from "../../core/once-each.ts";
import type { Analysis, NewMemory, StoredMemory } from "../../core/ports/memory-records.ts";
import type { Vocabulary } from "../../text/index.ts";
import { analyse } from "../recall/analyse.ts";

type Needed = "kind" | "text" | "origin";

/** A memory to be written. Its text is already cleaned and masked, and its dates are ISO 8601 in UTC. */
export interface MemoryDraft
  extends Pick<NewMemory, Needed>,
    Partial<Omit<NewMemory, Needed | "recorded_at">> {
  /** The ids of the records that it was drawn from. */
  derived_from?: readonly string[];
}

/** The one way in for a memory: it is written, made findable and tied to its sources, atomically and in order. */
export function appendMemories(context: Context, drafts: readonly MemoryDraft[]): Promise<StoredMemory[]> {
  const now = context.now().toISOString();
  const written = drafts.map((draft) => complete(draft, now));
  const vocabulary: Vocabulary = new Map();
  const analyses = written.map((memory) => analyse(memory, vocabulary));
  return inTransaction(context, async ({ store }) => {
    const memories = await store.memories.insert(written);
    await store.derivations.add(
      memories.flatMap(({ id }, index) =>
        (drafts[index]?.derived_from ?? []).map((source_id) => ({ derived_id: id, source_id })),
      ),
    );
    await store.search.addNew(
      memories.map((memory, index) => ({ memory, analysis: analyses[index] as Analysis })),
    );
    return memories;
  });
}

function complete(draft: MemoryDraft, now: string): NewMemory {
  return {
    id: draft.id ?? newId("mem"),
    kind: draft.kind,
    text: draft.text,
    state: draft.state ?? "visible",
    origin: draft.origin,
    role: draft.role ?? null,
    speaker: draft.speaker ?? null,
    source: draft.source ?? null,
    metadata: draft.metadata ?? {},
    observation_date: draft.observation_date ?? now,
    observation_date_assumed: draft.observation_date_assumed ?? draft.observation_date === undefined,
    recorded_at: now,
    project_id: draft.project_id ?? null,
    user_id: draft.user_id ?? null,
    agent_id: draft.agent_id ?? null,
    session_id: draft.session_id ?? null,
  };
}

/** A write is held in memory until it commits, at some kilobytes for each message and fact. */
const MOST_MEMORIES = 250_000;
/** As much as one call may bring in all. */
const MOST_METADATA = 256_000_000;

const lengthOf = onceEach((metadata: object) => JSON.stringify(metadata).length);

/**
 * Refuses a write that would grow too large, given the metadata of each memory that it would add from `field`.
 * Each keeps its own copy, so even a small call can.
 */
export function limitWrite(
  field: string,
  unit: string,
  copies: readonly (object | null | undefined)[],
): void {
  if (copies.length > MOST_MEMORIES)
    throw tooLarge({ field, limit: MOST_MEMORIES, unit, size: copies.length });
  const size = copies.reduce((sum: number, metadata) => sum + (metadata ? lengthOf(metadata) : 0), 0);
  if (size <= MOST_METADATA) return;
  throw tooLarge(
    { field: "metadata", limit: MOST_METADATA, unit: "characters over all its copies", size },
    "Every message and fact keeps a copy of it. Put what is long in a text of its own.",
  );
}
