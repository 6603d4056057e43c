import type { Context } from "../../core/context.ts";
import type { StoredMemory } from "../../core/ports/memory-records.ts";
import type { Fact } from "../../core/records/fact.ts";
import { TOLD_BY_MODEL, type UserStatement } from "../../core/records/memory.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import { isInstruction, reviewText } from "../../screening/index.ts";
import { distinctTermsOf, estimateTokens, personalSubjectsOf, tellsOfChange } from "../../text/index.ts";
import { isPleasantry } from "../extraction/evidence-in.ts";
import { describeFact } from "../facts/describe-fact.ts";
import { LONGEST_REMARK } from "../facts/draw-facts.ts";
import { ownProse } from "../facts/own-prose.ts";
import { currentText, isStatedIn } from "../facts/staleness.ts";
import { markOutdated } from "../facts/with-currency.ts";
import { recallMemories } from "../recall/recall.ts";
import { isUsersOwn } from "./own-words.ts";

/** Beyond so many of the latest messages, only those are read that state a fact or bear on the task. */
const LATEST_READ = 1000;
const MOST_RECALLED = 8;
const LEAST_SCORE = 0.05;
/** What its date and its frame add to a statement. */
const FRAME_TOKENS = 30;

/** A sentence of a user's that nothing has replaced. */
export interface Statement extends UserStatement {
  memory: StoredMemory;
  /** The current facts that were drawn from it. */
  facts: Fact[];
}

interface Wanted {
  filter: OwnerFilter & { user_id: string };
  /** What bears on it is taken before the rest. */
  task?: string | undefined;
  max_tokens: number;
  /** The ids of memories to leave out. */
  except?: readonly string[] | undefined;
}

/** What matters most of all that a user has said of themself and that still holds, the newest first. */
export async function userStatements(context: Context, wanted: Wanted): Promise<Statement[]> {
  const { filter, task, max_tokens, except = [] } = wanted;
  const { memories, facts } = context.store;
  const recorded = new Map<string, Fact[]>();
  for (const fact of await facts.list(filter))
    recorded.set(fact.source_id, [...(recorded.get(fact.source_id) ?? []), fact]);
  const latest = await memories.list({
    ...filter,
    kinds: ["episode"],
    newest_first: true,
    limit: LATEST_READ,
  });
  const bearing = task === undefined ? [] : await memoriesOn(context, task, filter);
  const sources = [...latest, ...bearing, ...(await memories.get([...recorded.keys()]))];
  const own = [...new Map(sources.map((memory) => [memory.id, memory])).values()]
    .filter((memory) => isUsersOwn(memory) && !except.includes(memory.id))
    .sort(byAge);

  const drawn = await memories.get([...recorded.values()].flat().map(({ memory_id }) => memory_id));
  const marked = await markOutdated(context, [...own, ...drawn], filter);
  const outdated = new Set(marked.flatMap((memory) => (memory.outdated ? memory.id : [])));
  const statements = marked.slice(0, own.length).flatMap((memory) => {
    const current = (recorded.get(memory.id) ?? []).filter(({ memory_id }) => !outdated.has(memory_id));
    return memory.outdated ? [] : statementsIn(memory, current);
  });

  const asked = new Set(distinctTermsOf(task ?? ""));
  const bears = ({ memory, text }: Statement): boolean =>
    bearing.some(({ id }) => id === memory.id) &&
    (memory.text.length <= LONGEST_REMARK || distinctTermsOf(text).some((term) => asked.has(term)));
  const byWeight = statements
    .map((statement) => ({ statement, weight: weightOf(statement, bears(statement)) }))
    .filter(({ weight }) => weight > 0)
    .sort((a, b) => b.weight - a.weight);

  const chosen = new Map<string, Statement>();
  let room = max_tokens;
  for (const { statement } of byWeight) {
    const tokens = estimateTokens(statement.text) + FRAME_TOKENS;
    if (tokens > room || chosen.has(statement.text) || !isFitToShow(statement)) continue;
    chosen.set(statement.text, statement);
    room -= tokens;
  }
  return statements.filter((statement) => chosen.get(statement.text) === statement);
}

async function memoriesOn(context: Context, query: string, filter: OwnerFilter): Promise<StoredMemory[]> {
  const found = await recallMemories(context, { query, filter, limit: MOST_RECALLED });
  const good = found.filter(({ score }) => score >= Math.min(LEAST_SCORE, (found[0]?.score ?? 0) / 2));
  const facts = await context.store.facts.of(good.flatMap(({ kind, id }) => (kind === "fact" ? id : [])));
  return [...good, ...(await context.store.memories.get(facts.map(({ source_id }) => source_id)))];
}

/** A message's sentences, and any fact of it that none of them spells out. */
function statementsIn(memory: StoredMemory, facts: readonly Fact[]): Statement[] {
  const { id: memory_id, observation_date, origin, source, session_id } = memory;
  const common = { memory, memory_id, observation_date, origin, source, session_id };
  const told = ownProse(memory.text)
    .map((text) => currentText({ ...memory, text }))
    .filter((text) => distinctTermsOf(text).length > 0)
    .map((text) => ({ ...common, text, facts: facts.filter((fact) => isStatedIn(text, fact)) }));
  const untold = facts.filter((fact) => !told.some((statement) => statement.facts.includes(fact)));
  return [...told, ...untold.map((fact) => ({ ...common, text: describeFact(fact), facts: [fact] }))];
}

const OF_ONESELF = /\b(?:i|we|my|our)\b/i;
const QUESTION = /[?？]$/;
const STANDING_WISH = /\b(?:from now on|going forward|in (?:the )?future|always|never|call me|prefer)\b/i;
const REQUEST =
  /^(?:please|can|could|would|let's|i (?:need|want)|i'd like|book|find|show|tell|give|send|write|make|help|cancel|delete|remove|order|check|add|fix|run|explain|suggest|remind)\b/i;
const ENGLISH = /\b(?:the|an?|is|was|it|this|that|to|and|of|for|you|looks|sounds)\b/i;

/** Which statements get the room first. One of weight 0 says nothing about its speaker. */
function weightOf({ text, facts, memory }: Statement, bearsOnTask: boolean): number {
  const subjects = personalSubjectsOf(text);
  const isPersonal = OF_ONESELF.test(text) || memory.role === null;
  const isAsk = QUESTION.test(text) || REQUEST.test(text);
  // Forgetting an allergy does harm even where the task doesn't name it.
  if (subjects.includes("health") && (isPersonal || !isAsk)) return bearsOnTask ? 6 : 5;
  const isLasting = facts.length > 0 || STANDING_WISH.test(text);
  if (!isLasting && (isAsk || isPleasantry(text))) return 0;
  if (bearsOnTask) return 4;
  if (isLasting || tellsOfChange(text) || (isPersonal && subjects.length > 0)) return 3;
  if (isPersonal) return 2;
  // The signs above are English, so their absence from another language means nothing.
  return subjects.length > 0 || !ENGLISH.test(text) ? 1 : 0;
}

/** A user may say how they want things done. A model that reports such words may have made them up. */
function isFitToShow({ text, memory }: Statement): boolean {
  const { origin, role, source, metadata } = memory;
  // An application holds the agent's role, and passes on what its user typed. A model can word a trajectory's task.
  const isPassedOn = role === "user" && source !== "trajectory" && !metadata[TOLD_BY_MODEL];
  return reviewText(text).length === 0 && (origin === "person" || isPassedOn || !isInstruction(text));
}

function byAge(a: StoredMemory, b: StoredMemory): number {
  return b.observation_date.localeCompare(a.observation_date) || b.sequence - a.sequence;
}
