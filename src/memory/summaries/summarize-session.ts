import { type Context, inTransaction } from "../../core/context.ts";
import { fieldsOf } from "../../core/fields.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { StoredSummary } from "../../core/ports/run-records.ts";
import type { Step } from "../../core/records/run.ts";
import type { Anchor, SessionSummary } from "../../core/records/summary.ts";
import { reviewText } from "../../screening/index.ts";
import { embedPending } from "../retain/embed-pending.ts";
import { CHANGING_VERB, MAKING_VERB } from "./cues.ts";
import { type Deed, deedsOf, type Evidence, evidenceOf, verdictOf } from "./evidence.ts";
import type { Session } from "./find-session.ts";
import { Ledger } from "./ledger.ts";
import { closeItem, SUMMARIES_LOCK, storeOpenItems } from "./open-items.ts";
import { noteGoal, readAgentMessage, readUserMessage } from "./read-message.ts";
import { quoteOf, readStep, readTicket } from "./read-step.ts";
import { reviewOpenItems } from "./review-open-items.ts";
import { clip, gistOf } from "./sentences.ts";
import { filesIn } from "./settles.ts";
import { suggestItems, takeSuggestion } from "./suggest-items.ts";
import { topicOf } from "./topic.ts";
import { type StepTurn, type Turn, turnsOf } from "./turns.ts";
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

/**
 * Drops, with a warning, each item drawn from `sources` that misquotes them or is unsafe to hand to an agent.
 * Items from other memories were screened when those were read.
 */
function screenItems<Item extends { text: string; anchors: Anchor[] }>(
  context: Context,
  items: readonly Item[],
  sources: readonly StoredMemory[],
): Item[] {
  const texts = new Map(sources.map(({ id, text }) => [id, quoteTest(text)]));
  return items.filter(({ text, anchors }) =>
    anchors.every(({ memory_id, quote }) => {
      const holds = texts.get(memory_id);
      if (holds === undefined) return true;
      if (quote === "" || !holds(quote)) {
        context.warn({
          code: "anchor_not_found",
          message: `Dropped an item whose quote is not in ${memory_id}.`,
        });
        return false;
      }
      const [finding] = reviewText(text.includes(quote) ? text : `${text}\n${quote}`);
      if (!finding) return true;
      context.warn({
        code: "summary_item_withheld",
        message: `Left out an item from ${memory_id} that failed the security check (${finding.code}).`,
      });
      return false;
    }),
  );
}

/** Quotes mostly come in the text's own order, so each search starts where the last one ended. */
function quoteTest(text: string): (quote: string) => boolean {
  let from = 0;
  return (quote) => {
    const ahead = text.indexOf(quote, from);
    from = ahead >= 0 ? ahead : text.indexOf(quote);
    return from >= 0;
  };
}

/** Reads one turn by rules: first what it shows to be done, then what it adds. */
function readTurn(ledger: Ledger, turn: Turn): void {
  if (turn.voice === "tool") {
    const plan = planOf(turn.step);
    if (plan) {
      readPlan(ledger, turn, plan);
      return;
    }
    readTicket(ledger, turn);
  }
  const deeds: Deed[] = turn.voice === "tool" ? deedsOf(turn.step) : [];
  for (const evidence of evidenceOf(turn, deeds)) weigh(ledger, turn, evidence);

  if (turn.voice === "tool") readStep(ledger, turn, deeds);
  else if (turn.by_subagent) return;
  else if (turn.voice === "user") readUserMessage(ledger, turn);
  else readAgentMessage(ledger, turn);

  for (const verdict of verdictOf(turn)) {
    ledger.close(turn.memory, [...ledger.openWith(`source ${turn.memory.id}`), ...ledger.settledBy(verdict)]);
  }
}

function weigh(ledger: Ledger, { memory }: Turn, evidence: Evidence): void {
  const settled = ledger.settledBy(evidence);
  ledger.close(memory, settled);
  // A build that is brought to pass is work, with or without an edit. Tests can pass on a second try by chance.
  const mended =
    evidence.kind === "check" &&
    evidence.purpose === "build" &&
    settled.some(({ handle }) => handle !== undefined);

  // Evidence that names no item speaks of the request in hand: "that works", or a change and then a passing check.
  const { focus } = ledger.bookmark;
  const inHand = focus ? ledger.openWith(`id ${focus.id}`) : [];
  if (evidence.kind === "edit" && focus && settled.length === 0) focus.edited = true;
  if (evidence.kind === "check" && (focus?.edited || mended)) {
    const isMeant = (subject: string): boolean => focus?.edited || MAKING_VERB.test(gistOf(subject));
    ledger.close(
      memory,
      inHand.filter(
        ({ need, subject }) => need === "change" && filesIn(subject).length === 0 && isMeant(subject),
      ),
    );
  }
  if (evidence.kind === "word" && topicOf(evidence.text).length === 0) ledger.close(memory, inHand);
}

/** Where no one stated a goal, the agent's plan, the last ticket that it read or its first words stand in for one. */
function assumeGoal(ledger: Ledger, turns: readonly Turn[]): void {
  if (notePlannedChange(ledger, turns) || noteLastTicket(ledger, turns)) return;
  const opening = turns.find((turn) => turn.voice !== "tool");
  if (opening && turns.some(({ voice }) => voice === "tool")) noteGoal(ledger, opening);
}

/** A plan often begins with reading and looking around, so its first change says what it is for. */
function notePlannedChange(ledger: Ledger, turns: readonly Turn[]): boolean {
  for (const turn of turns) {
    if (turn.voice !== "tool") continue;
    const change = planOf(turn.step)?.find(({ text }) => CHANGING_VERB.test(text));
    if (!change) continue;
    ledger.note("goal", turn.memory, quoteOf(turn, change.text), { text: change.text });
    return true;
  }
  return false;
}

function noteLastTicket(ledger: Ledger, turns: readonly Turn[]): boolean {
  const ticket = ledger.notesOf("titles").at(-1);
  const source = turns.find(({ memory }) => memory.id === ticket?.anchors[0]?.memory_id)?.memory;
  if (!ticket || !source) return false;
  const text = `Last looked at: #${ticket.key} ${ticket.text}`;
  ledger.note("goal", source, ticket.text, { text, anchors: ticket.anchors });
  return true;
}

const LONGEST_ENTRY = 200;
const PLAN_TOOL = /^(?:todo_?write|write_todos|update_plan)$/i;

interface PlanEntry {
  text: string;
  status: unknown;
}

/** The to-do list that a step writes. Undefined for any other step. */
function planOf({ tool, input }: Step): PlanEntry[] | undefined {
  if (!PLAN_TOOL.test(tool)) return undefined;
  const { todos, plan } = fieldsOf(input);
  return [todos ?? plan ?? []].flat().flatMap((entry) => {
    const { content, step, description, status } = fieldsOf(entry);
    const text = content ?? step ?? description;
    return typeof text === "string" && text.trim() !== "" ? { text: clip(text, LONGEST_ENTRY), status } : [];
  });
}

/** A plan replaces the one before it. An entry that is ticked off with no work to show for it stays open. */
function readPlan(ledger: Ledger, turn: StepTurn, entries: readonly PlanEntry[]): void {
  if (!turn.step.ok) return;
  const waiting = entries.filter(({ status }) => !/^(?:completed|done|cancelled)$/.test(String(status)));
  const standing = ledger.bookmark.worked ? waiting : entries.filter(({ status }) => status !== "cancelled");
  const kept = new Set(standing.map(({ text }) => text));
  ledger.close(
    turn.memory,
    ledger.openWith("need plan").filter(({ subject }) => !kept.has(subject)),
  );
  for (const { text } of waiting)
    ledger.raise(turn.memory, quoteOf(turn, text), { need: "plan", subject: text, text });
}
