import type { Context } from "../core/context.ts";
import type { StoredMemory } from "../core/ports/memory-records.ts";
import type { StatedFact } from "../core/records/fact.ts";
import {
  evidenceIn,
  isReply,
  LONGEST_REMARK,
  readMemory,
  recordFacts,
  similarStatements,
  type Unread,
} from "../memory/index.ts";
import { isInstruction } from "../screening/index.ts";
import { categoryOf, isSettled, PROJECT, standsAlone, termsOf } from "../text/index.ts";

/** A fact must come up in so many sessions to become a lesson. */
export const SESSIONS_NEEDED = 3;

const PAGE = 1000;
const NEIGHBOURS = 20;
const FEWEST_TERMS = 3;

const SPEAKER = /\b(?:I|[Mm][ey])\b/;
/** A task, as in "Fix the build", or a greeting. */
const REQUEST =
  /^(?:\w+ (?:the|an?|all|my|our)|fix|look|find|continue|implement|create|show|help|thanks?|hi|hey)\b/i;
const STATES_SOMETHING = /\b(?:is|are|has|have|gets?|we|\w{3,}(?:s|ed))\b/i;

/** Records the facts in the project's episodes that were written since the last time. */
export async function storeFacts(context: Context, project_id: string | null): Promise<void> {
  const { state, memories } = context.store;
  const mark = `facts_read:${project_id ?? ""}`;
  const owner = { project_id: project_id ?? "", or_no_project: project_id === null };
  let after = (await state.get<number>(mark)) ?? 0;
  for (;;) {
    const episodes = await memories.list({
      ...owner,
      kinds: ["episode"],
      except_origin: "tool",
      after,
      limit: PAGE,
    });
    if (episodes.length === 0) return;
    await takeIn(context, episodes);
    after = episodes.at(-1)?.sequence ?? after;
    await state.set(mark, after);
  }
}

async function takeIn(context: Context, episodes: readonly StoredMemory[]): Promise<void> {
  const spoken = evidenceIn(episodes.filter(isWorthReading));
  const earlier = await context.store.facts.drawnFrom(spoken.map(({ id }) => id));
  const drawn = new Set(earlier.map(({ source_id }) => source_id));
  const readings = spoken.map((source) => ({ source, ...readMemory(source, context.settings) }));

  const entries = readings
    .filter(({ source }) => !drawn.has(source.id))
    .map(({ source, facts }) => ({ source, facts: facts.filter(mayLast) }));
  await recordFacts(context, entries, { origin: "rule" });

  for (const { source, facts, unread } of readings) {
    if (facts.length === 0 && drawn.has(source.id)) continue;
    for (const sentence of unread) {
      if (isClaim({ source, sentence })) await recordIfRecurring(context, { source, sentence });
    }
  }
}

/**
 * What an assistant says as it works is most of a transcript, and is no evidence. Conversations outside any project
 * need have nothing to do with each other.
 */
function isWorthReading(episode: StoredMemory): boolean {
  const isStray = episode.project_id === null && episode.role !== null;
  return !isReply(episode) && !isStray;
}

/** A transcript doesn't say who "I" is, so of a speaker only a choice among known kinds counts ("I use vim"). */
function mayLast({ entity, value, quote = "" }: StatedFact): boolean {
  const personal = /^user\b/.test(entity) || SPEAKER.test(quote);
  return !personal || categoryOf(String(value)) !== undefined;
}

/** Whether a sentence that the rules can't take apart still says, on its own, that something is so. */
function isClaim({ source, sentence }: Unread): boolean {
  if (source.origin !== "person" || source.session_id === null || source.text.length > LONGEST_REMARK)
    return false;
  return (
    !REQUEST.test(sentence) &&
    !SPEAKER.test(sentence) &&
    STATES_SOMETHING.test(sentence) &&
    isSettled(sentence) &&
    standsAlone(sentence) &&
    !isInstruction(sentence) &&
    termsOf(sentence).length >= FEWEST_TERMS
  );
}

/** Records a sentence that recurs in nearly the same words as one fact, whole. */
async function recordIfRecurring(context: Context, statement: Unread): Promise<void> {
  const alike = (await similarStatements(context, statement, NEIGHBOURS)).filter(
    (it) => it.same && isClaim(it),
  );
  const group = [statement, ...alike].sort((a, b) => a.source.sequence - b.source.sequence);
  const known = await context.store.facts.of(group.map(({ source }) => source.id));
  const joined = known.find(
    (fact) => fact.predicate === "states" && group.some(({ sentence }) => sentence === fact.text),
  );
  if (!joined && new Set(group.map(({ source }) => source.session_id)).size < SESSIONS_NEEDED) return;
  const value = joined?.value ?? group[0]?.sentence ?? "";
  const entries = group.map(({ source, sentence }) => ({
    source,
    facts: [{ entity: PROJECT, predicate: "states", value, quote: sentence, holds: "many" as const }],
  }));
  await recordFacts(context, entries, { origin: "rule" });
}
