import type { Context } from "../../core/context.ts";
import type { Timeline } from "../facts/timeline.ts";
import { similarStatements } from "./similar-statements.ts";
import type { Unread } from "./survey.ts";

/** The most pairs that one call puts to the model. */
export const QUESTIONS_ASKED = 20;
const LEAST_OVERLAP = 0.25;

export type Pair = [older: Unread, newer: Unread];

export interface LeftOpen {
  timelines: readonly Timeline[];
  unread: readonly Unread[];
}

/** The pairs of statements that may conflict, though the rules can't tell. */
export async function openPairs(context: Context, { timelines, unread }: LeftOpen): Promise<Pair[]> {
  return unflagged(context, [
    ...(await doubtfulPairs(context, timelines)),
    ...(await unreadPairs(context, unread)),
  ]);
}

/** Two values that both stand for a predicate which usually holds one, such as two databases. */
async function doubtfulPairs({ store }: Context, timelines: readonly Timeline[]): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const { facts, replacedBy, repeats, conflicts } of timelines) {
    const [older, newer] = facts
      .filter((fact) => !replacedBy.has(fact) && !repeats.has(fact) && !fact.negated)
      .slice(-2);
    if (!older || newer?.holds !== "some" || conflicts.some((conflict) => conflict.newer === newer)) continue;
    const [first, second] = await store.memories.get([older.source_id, newer.source_id]);
    if (first && second && first.id !== second.id)
      pairs.push([
        { source: first, sentence: older.text },
        { source: second, sentence: newer.text },
      ]);
    if (pairs.length >= QUESTIONS_ASKED / 2) break;
  }
  return pairs;
}

async function unreadPairs(context: Context, unread: readonly Unread[]): Promise<Pair[]> {
  const pairs: Pair[] = [];
  for (const statement of unread.slice(-QUESTIONS_ASKED)) {
    const [nearest] = await similarStatements(context, statement, 3);
    if (!nearest || nearest.same || nearest.overlap < LEAST_OVERLAP) continue;
    const [a, b] = [nearest.source, statement.source];
    const inOrder =
      a.observation_date === b.observation_date
        ? a.sequence < b.sequence
        : a.observation_date < b.observation_date;
    pairs.push(inOrder ? [nearest, statement] : [statement, nearest]);
  }
  return pairs;
}

/** Each pair once, and none that is flagged or decided already. */
async function unflagged({ store }: Context, pairs: Pair[]): Promise<Pair[]> {
  const facts = await store.facts.of(pairs.flat().map(({ source }) => source.id));
  const sourceOf = new Map(facts.map((fact) => [fact.memory_id, fact.source_id]));
  const links = await store.facts.linksOf([...sourceOf.keys()]);
  const seen = new Set(links.map((link) => `${sourceOf.get(link.older_id)} ${sourceOf.get(link.newer_id)}`));
  return pairs
    .filter(([older, newer]) => seen.size < seen.add(`${older.source.id} ${newer.source.id}`).size)
    .slice(0, QUESTIONS_ASKED);
}
