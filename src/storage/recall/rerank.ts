import type { Context } from "../../core/context.ts";
import { messageOf } from "../../core/errors.ts";
import type { Reranker } from "../../core/ports/embedder.ts";
import type { Entry } from "../../core/ports/search-records.ts";
import { TRAIT } from "./analyse.ts";
import { fitForModel } from "./passage.ts";
import type { Ranked } from "./rank.ts";
import { speechOf } from "./speakers.ts";

/** How many of the best results a reranker reads. */
export const RERANKED = 30;
/** The reranker's part in the score. It sees neither dates nor the rest of the conversation. */
const SAY = 0.1;
/** The end of the turn before, which is where its question stands. */
const LEAD_IN = 300;
const SUREST = 1 - 1e-5;

/** Blends a reranker's opinion into the first results. If it fails, they stay as they are, with a warning. */
export async function rerank(
  context: Context,
  reranker: Reranker,
  query: string,
  ranked: Ranked[],
): Promise<Ranked[]> {
  const read = ranked.slice(0, RERANKED);
  if (read.length === 0) return ranked;
  const passages = await passagesOf(
    context,
    read.map(({ entry }) => entry),
  );
  let opinions: number[];
  try {
    opinions = await reranker.score(fitForModel(query), passages);
  } catch (error) {
    context.warn({ code: "reranking_failed", message: `The results were not reranked: ${messageOf(error)}` });
    return ranked;
  }

  // One that it didn't read counts as the one that it liked least, and so stays behind them all.
  const worst = Math.min(...opinions);
  return ranked
    .map((result, index) => ({
      ...result,
      score: blend(result.score, opinions[index] ?? worst),
      reranker: opinions[index],
    }))
    .sort((a, b) => b.score - a.score);
}

/** In log odds, where a cross-encoder's scores are spread evenly. */
function blend(score: number, opinion: number): number {
  const logOdds = (chance: number): number => {
    const bounded = Math.min(SUREST, Math.max(1 - SUREST, chance));
    return Math.log(bounded / (1 - bounded));
  };
  return 1 / (1 + Math.exp(-(logOdds(score) + SAY * logOdds(opinion))));
}

async function passagesOf({ store }: Context, entries: Entry[]): Promise<string[]> {
  const leadIn = ({ previous, traits }: Entry): Entry | undefined =>
    traits & TRAIT.spoken ? previous : undefined;
  const sequences = new Set(
    entries.flatMap((entry) => [entry.sequence, leadIn(entry)?.sequence ?? entry.sequence]),
  );
  const texts = new Map<number | undefined, string>();
  for (const memory of await store.memories.at([...sequences])) {
    const { speaker, said } = speechOf(memory);
    texts.set(memory.sequence, speaker === null ? said : `${speaker}: ${said}`);
  }
  return entries.map((entry) => {
    const before = texts.get(leadIn(entry)?.sequence)?.slice(-LEAD_IN).toWellFormed();
    const own = fitForModel(texts.get(entry.sequence) ?? "");
    return before === undefined ? own : `${before}\n${own}`;
  });
}
