import { readFileSync } from "node:fs";
import type { Model } from "../../src/core/ports/model.ts";
import { open } from "../../src/index.ts";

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
  /** With the change left out, the cases in which another remark comes before the statement that still holds. */
  displaced: string[];
  /** The cases in which one of the other remarks is marked as outdated. */
  wronglyMarked: number;
}

/** Retains each old statement, its change and some other remarks for a user of their own, and asks the question. */
export async function scoreChanges(set: string, model?: Model): Promise<ChangeScore> {
  const lines = readFileSync(new URL(`changes/${set}.txt`, import.meta.url), "utf8")
    .trim()
    .split("\n");
  const memory = await open({ db: ":memory:", ...(model && { model }) });
  const score: ChangeScore = {
    cases: lines.length,
    staleFirst: [],
    newFirst: 0,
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
