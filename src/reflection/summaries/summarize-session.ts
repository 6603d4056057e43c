import { type Context, inTransaction } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StoredSummary } from "../../core/ports/summary-records.ts";
import type { SessionSummary } from "../../core/records/summary.ts";
import { embedPending } from "../../storage/embed-pending.ts";
import { assumeGoal } from "./assume-goal.ts";
import type { Session } from "./find-session.ts";
import { Ledger } from "./ledger.ts";
import { closeItem, SUMMARIES_LOCK, storeOpenItems } from "./open-items.ts";
import { readTurn } from "./read-turn.ts";
import { reviewOpenItems } from "./review-open-items.ts";
import { screenItems } from "./screen-items.ts";
import { suggestItems, takeSuggestion } from "./suggest-items.ts";
import { turnsOf } from "./turns.ts";
import { presentVersion, standingNotes, writeVersion } from "./versions.ts";

/** Brings a session's summary up to date. With nothing new to read and no `rebuild`, it writes no version. */
export async function summarizeSession(
  context: Context,
  session: Session,
  rebuild: boolean,
): Promise<SessionSummary> {
  const { summaries, runs, memories } = context.store;
  const previous = await summaries.get(session);
  const outcomes = Object.fromEntries(
    (await runs.bySession(session.session_id)).map((run) => [run.id, run.outcome]),
  );
  const base = previous && !rebuild && (await canBuildOn(context, previous, outcomes)) ? previous : undefined;
  const episodes = await memories.list({
    ...session.filter,
    kinds: ["episode"],
    after: base?.bookmark.sequence,
  });

  let newest = base;
  if (!base || episodes.length > 0) {
    const ledger = base ? await resume(context, session, base) : new Ledger();
    await read(context, ledger, episodes);
    ledger.bookmark.outcomes = outcomes;
    newest = await commit(context, session, previous, ledger, episodes);
  }
  // Another process wrote a version meanwhile, so there may be nothing left to read.
  if (!newest) return summarizeSession(context, session, rebuild);

  await reviewOpenItems(context, session.filter);
  const presented = await presentVersion(context, session, newest, true);
  if (newest !== base && context.embedder) {
    const written = [newest.memory_id, ...presented.summary.open_items.map(({ id }) => id)];
    const after = episodes.at(-1)?.sequence ?? 0;
    await embedPending(
      context,
      (await memories.get(written)).filter(({ sequence }) => sequence > after),
    );
  }
  return presented;
}

/** A lost source, or a verdict that came late, changes what was already read. */
async function canBuildOn(
  context: Context,
  previous: StoredSummary,
  outcomes: Record<string, string>,
): Promise<boolean> {
  if ((await standingNotes(context, previous)).needs_rebuild || !previous.indexed) {
    context.warn({
      code: "summary_rebuilt",
      message:
        "The summary rested on memories that were retracted or erased, so it was rebuilt from what is left.",
    });
    return false;
  }
  return Object.entries(previous.bookmark.outcomes).every(([id, outcome]) => outcomes[id] === outcome);
}

async function resume({ store }: Context, session: Session, base: StoredSummary): Promise<Ledger> {
  const items = await store.summaries.openItems(session.filter);
  // A plan is written out again and again, which must not bring back an entry that was closed by hand.
  const open = items.filter(
    ({ status, need, closed_by }) => status === "open" || (need === "plan" && closed_by === "hand"),
  );
  return new Ledger(base.notes, open.reverse(), base.bookmark);
}

async function read(context: Context, ledger: Ledger, episodes: readonly StoredMemory[]): Promise<void> {
  const turns = await turnsOf(context, episodes);
  const suggestions = await suggestItems(context, turns);
  for (const turn of turns) {
    readTurn(ledger, turn);
    for (const suggestion of suggestions) if (suggestion.turn === turn) takeSuggestion(ledger, suggestion);
  }
  if (!ledger.has("goal")) assumeGoal(ledger, turns);
  ledger.bookmark.sequence = episodes.at(-1)?.sequence ?? ledger.bookmark.sequence;
}

/** Writes nothing, and returns undefined, if `previous` is no longer the newest version. */
function commit(
  outer: Context,
  session: Session,
  previous: StoredSummary | undefined,
  ledger: Ledger,
  episodes: readonly StoredMemory[],
): Promise<StoredSummary | undefined> {
  const notes = screenItems(outer, ledger.notes, episodes);
  const items = screenItems(outer, ledger.open, episodes);
  return inTransaction(outer, async (context) => {
    const { summaries } = context.store;
    await context.store.lock(SUMMARIES_LOCK);
    if ((await summaries.get(session))?.memory_id !== previous?.memory_id) return undefined;
    // What was retracted or erased while a model was being asked must not be written back.
    const quoted = new Set(
      [...notes, ...items].flatMap(({ anchors }) => anchors.map((one) => one.memory_id)),
    );
    if ((await summaries.visible([...quoted])).size < quoted.size) return undefined;

    await storeOpenItems(context, items);
    const open_item_ids: string[] = [];
    for (const item of await summaries.openItems({ ...session.filter, status: "open" })) {
      const evidence_id = ledger.closed.get(item.id);
      if (evidence_id) await closeItem(context, item, { evidence_id });
      else open_item_ids.push(item.id);
    }
    return writeVersion(context, session, previous, { notes, open_item_ids, bookmark: ledger.bookmark });
  });
}
