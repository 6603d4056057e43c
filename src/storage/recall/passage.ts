import type { Memory } from "../../core/records/memory.ts";

/** Models read a few hundred tokens at most, and hosted ones refuse a text that is far over. */
const LONGEST_PASSAGE = 4000;

/** A memory as an embedder or a reranker is given it. */
export function passageOf({ speaker, text }: Pick<Memory, "speaker" | "text">): string {
  const passage = speaker === null || text.startsWith(speaker) ? text : `${speaker}: ${text}`;
  return passage.length > LONGEST_PASSAGE ? passage.slice(0, LONGEST_PASSAGE).toWellFormed() : passage;
}
