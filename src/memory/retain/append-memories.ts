import { type Context, inTransaction } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Analysis, NewMemory, StoredMemory } from "../../core/ports/memory-records.ts";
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
  const analyses = written.map(analyse);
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
