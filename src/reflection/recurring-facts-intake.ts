import type { Context } from "../core/context.ts";
import { termsOf } from "../core/text/terms.ts";
import { isSettled } from "../storage/facts/english/is-asserted.ts";
import { VERBS } from "../storage/facts/lexicon/verbs.ts";
import { standsAlone } from "../storage/facts/readings/reading.ts";
import { drawAndRecordFacts, recordFacts } from "../storage/facts/record-facts.ts";
import { PROJECT } from "../storage/facts/topic.ts";
import { survey, type Unread } from "./conflicts/survey.ts";
import { similarStatements } from "./similar-statements.ts";

/** A fact must come up in so many sessions to become a lesson. */
export const SESSIONS_NEEDED = 3;

const NEIGHBOURS = 20;
const FEWEST_TERMS = 3;

/** A longer message is a brief or a pasted document, which recurs without being a fact. */
const LONGEST_MESSAGE = 400;
const ORDER =
  /^(?:always|never|do|don't|fix|add|look|find|check|continue|implement|create|show|tell|help|explain|see|thanks?|hi|hey)$/;

/** Records the facts in the project's episodes that were written since the last time. */
export async function takeInNewFacts(context: Context, project_id: string | null): Promise<void> {
  const { state } = context.store;
  const mark = `facts_read:${project_id ?? ""}`;
  const own = ({ project_id: id }: { project_id: string | null }): boolean => id === project_id;
  const after = (await state.get<number>(mark)) ?? 0;
  for await (const page of survey(context, { project_id: project_id ?? undefined }, after)) {
    await drawAndRecordFacts(context, page.sources.filter(own));
    for (const statement of page.unread) {
      if (own(statement.source) && isClaim(statement)) await recordIfRecurring(context, statement);
    }
    if (page.reached > after) await state.set(mark, page.reached);
  }
}

/** Whether a sentence that the rules can't take apart still says, on its own, that something is so. */
function isClaim({ source, sentence }: Unread): boolean {
  if (source.origin !== "person" || source.session_id === null || source.text.length > LONGEST_MESSAGE)
    return false;
  const [first = "", ...rest] = sentence.toLowerCase().split(" ");
  const order =
    ORDER.test(first) ||
    (VERBS.get(first)?.form === "base" && /^(?:the|an?|all|my|our)$/.test(rest[0] ?? ""));
  const content = sentence.toLowerCase().replace(/\b(?:is|are|we|all)\b/g, "");
  return (
    !order &&
    isSettled(sentence) &&
    standsAlone(content.trim(), 30) &&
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
