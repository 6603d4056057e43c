import { readFileSync } from "node:fs";
import type { Model } from "../../src/core/ports/model.ts";
import { open } from "../../src/index.ts";
import { framedTexts } from "../../src/screening/index.ts";

/** What every user also says, after the change, so that being newest is not enough to come first. */
const OTHER_REMARKS = [
  "I moved the sofa to the other wall.",
  "Work was exhausting today.",
  "I started a new novel last night.",
  "My brother got a new job in Paris.",
  "Can you suggest a film for tonight?",
  "I'm allergic to peanuts.",
];

export interface ChangeScore {
  cases: number;
  /** The cases in which the first result is the old statement, unmarked. */
  staleFirst: string[];
  newFirst: number;
  /** The cases in which the old statement is marked as outdated. */
  marked: number;
  /** With the change left out, the cases in which another remark comes before the statement that still holds. */
  displaced: string[];
  /** The cases in which one of the other remarks is marked as outdated. */
  wronglyMarked: number;
}

/** Retains each old statement, its change and some other remarks for a user of their own, and asks the question. */
export async function scoreChanges(set: string, model?: Model): Promise<ChangeScore> {
  const lines = linesOf(set);
  const memory = await open({ db: ":memory:", ...(model && { model }) });
  const score: ChangeScore = {
    cases: lines.length,
    staleFirst: [],
    newFirst: 0,
    marked: 0,
    displaced: [],
    wronglyMarked: 0,
  };
  const hear = async (user_id: string, remarks: string[]): Promise<void> => {
    for (const [at, content] of remarks.entries()) {
      const observation_date = `2025-0${at + 1}-10`;
      await memory.retain({ messages: [{ role: "user", content }], user_id, observation_date });
    }
  };
  for (const [at, line] of lines.entries()) {
    const [before = "", after = "", query = ""] = line.split(" | ");
    const user_id = `changed-${at}`;
    await hear(user_id, [before, after, ...OTHER_REMARKS]);
    const [first] = (await memory.recall({ query, user_id })).results;
    if (first?.text === before && !first.outdated && !first.outdated_parts) score.staleFirst.push(line);
    if (first?.text === after) score.newFirst++;
    const { memories } = await memory.memoryList({ user_id });
    if (memories.some(({ text, outdated }) => outdated && text === before)) score.marked++;
    if (memories.some(({ text, outdated }) => outdated && OTHER_REMARKS.includes(text)))
      score.wronglyMarked++;

    await hear(`unchanged-${at}`, [before, ...OTHER_REMARKS]);
    const { results } = await memory.recall({ query, user_id: `unchanged-${at}` });
    if (results.findIndex(({ text }) => text === before) > 0)
      score.displaced.push(`${line} -> ${results[0]?.text}`);
  }
  await memory.close();
  return score;
}

/**
 * Plays back what a model answered for each statement of a set, written as `entity;predicate;value;replaces;not`.
 * The other remarks get no fact.
 */
export function recordedModel(set: string): Model {
  const sides = (name: string): string[] => linesOf(name).flatMap((line) => line.split(" | ").slice(0, 2));
  const replies = sides(`${set}-replies`);
  const said = sides(set);
  return {
    name: "recorded",
    async complete({ prompt }) {
      const [quote = ""] = framedTexts(prompt);
      const [entity, predicate, value, replaces, not] = replies[said.indexOf(quote)]?.split(";") ?? [];
      const facts = entity ? [{ entity, predicate, value, quote, replaces, negated: not === "not" }] : [];
      return { text: JSON.stringify({ facts }), tokens: 1 };
    },
  };
}

function linesOf(name: string): string[] {
  return readFileSync(new URL(`changes/${name}.txt`, import.meta.url), "utf8")
    .trim()
    .split("\n");
}
