import { type Context, inTransaction } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { StoredSummary } from "../../core/ports/run-records.ts";
import {
  describeSummary,
  type Note,
  type SessionSummary,
  type Summary,
  type SummaryContent,
} from "../../core/records/summary.ts";
import { appendMemories } from "../retain/append-memories.ts";
import type { Session } from "./find-session.ts";
import { SUMMARIES_LOCK } from "./open-items.ts";

/**
 * Writes the version after `previous`, which recall then no longer finds. Open items are memories of their own
 * and stay out of its text, so closing one never leaves it out of date. Call it under the lock.
 */
export async function writeVersion(
  context: Context,
  session: Session,
  previous: StoredSummary | undefined,
  content: SummaryContent,
): Promise<StoredSummary> {
  const { summaries } = context.store;
  const { session_id, project_id, user_id, ended_at } = session;
  const version = (previous?.version ?? 0) + 1;
  const [memory] = await appendMemories(context, [
    {
      ...{ session_id, project_id, user_id },
      kind: "summary",
      text: describeSummary(byFactor(content.notes)) || "Nothing of note was found in this session.",
      origin: content.notes.some((note) => note.by_model) ? "model" : "rule",
      metadata: { version },
      observation_date: ended_at,
      derived_from: [...new Set(quotedIds(content.notes))],
    },
  ]);
  if (!memory) throw new Error("The summary was not written.");
  await summaries.insert(memory.id, version, content);
  if (previous?.indexed) await summaries.unindex(previous.memory_id);
  const { id: memory_id, state, recorded_at } = memory;
  return { ...content, memory_id, version, state, recorded_at, indexed: true };
}

/** The notes whose sources can all still be read, and whether the version rests on anything that can't. */
export async function standingNotes(
  { store }: Context,
  { notes, bookmark, state }: StoredSummary,
): Promise<{ notes: Note[]; needs_rebuild: boolean }> {
  const sources = [...quotedIds(notes), ...bookmark.evidence_ids];
  const visible = await store.summaries.visible(sources);
  const standing = notes.filter(({ anchors }) => anchors.every(({ memory_id }) => visible.has(memory_id)));
  // Hidden with its sources intact, it was retracted in its own right.
  const isWithdrawn = state !== "visible" && standing.length === notes.length;
  return {
    notes: isWithdrawn ? [] : standing,
    needs_rebuild: state !== "visible" || sources.some((id) => !visible.has(id)),
  };
}

/** A version as callers see it. The newest shows the items that are open now, an earlier one those open then. */
export async function presentVersion(
  context: Context,
  session: Session,
  stored: StoredSummary,
  isNewest: boolean,
): Promise<SessionSummary> {
  const { version, memory_id, recorded_at, open_item_ids } = stored;
  const standing = await standingNotes(context, stored);
  // The newest version is out of the index only when a later one was erased.
  const needs_rebuild = standing.needs_rebuild || (isNewest && !stored.indexed);
  if (needs_rebuild) {
    context.warn({
      code: "summary_needs_rebuild",
      message: `Version ${version} rests on memories that were retracted or erased, and what quoted them is left out. session_summarize rebuilds it.`,
    });
  }
  const which = isNewest ? { status: "open" as const } : { ids: open_item_ids };
  const items = await context.store.summaries.openItems({ ...session.filter, ...which });
  const open_items = items.reverse().map(({ id, text, anchors }) => ({ id, text, anchors }));
  const summary = { ...byFactor(standing.notes), open_items };
  return { session_id: session.session_id, version, memory_id, recorded_at, needs_rebuild, summary };
}

/** Throws `not_found` for a version that was never written, or was erased. */
export async function findVersion(
  { store }: Context,
  session: Session,
  version?: number,
): Promise<StoredSummary> {
  const stored = await store.summaries.get(session, version);
  if (stored) return stored;
  const known = (await store.summaries.versions(session)).map((one) => one.version);
  throw new HardwonError(
    "not_found",
    `The session ${session.session_id} has no summary${version === undefined ? "" : ` of version ${version}`}.`,
    known.length === 0 ? "Call session_summarize." : `Its versions are ${known.join(", ")}.`,
  );
}

/** Makes an earlier version's notes the newest. Reading carries on where it had got to, and open items stay. */
export function restoreVersion(outer: Context, session: Session, version: number): Promise<StoredSummary> {
  return inTransaction(outer, async (context) => {
    await context.store.lock(SUMMARIES_LOCK);
    const { notes } = await standingNotes(context, await findVersion(context, session, version));
    const newest = await findVersion(context, session);
    const { open_item_ids, bookmark } = newest;
    const restored = await writeVersion(context, session, newest, { notes, open_item_ids, bookmark });
    const { recorded_at: at, memory_id: subject_id } = restored;
    await context.store.audit.append({ at, action: "summary_restored", subject_id, payload: { version } });
    return restored;
  });
}

function quotedIds(notes: readonly Note[]): string[] {
  return notes.flatMap(({ anchors }) => anchors.map(({ memory_id }) => memory_id));
}

function byFactor(notes: readonly Note[]): Omit<Summary, "open_items"> {
  const of = (factor: Note["factor"]): Summary["goal"] =>
    notes.filter((note) => note.factor === factor).map(({ text, anchors }) => ({ text, anchors }));
  return {
    goal: of("goal"),
    constraints: of("constraints"),
    decisions: of("decisions"),
    artefacts: of("artefacts"),
    failures: of("failures"),
    preferences: of("preferences"),
  };
}
