import { POSTGRES_KEYWORDS } from "../postgres/postgres-keywords.ts";
import type { SqlScope } from "../sql-scope.ts";
import { addKeywords, postings, type Reach, removeKeywords } from "./keyword-index.ts";

export interface KeywordIndex {
  /** Call it after inserting their entries. */
  add(
    scope: SqlScope,
    memories: readonly { sequence: number; shelf: string; terms: readonly string[] }[],
  ): Promise<void>;
  /** Call it before deleting their entries. */
  remove(scope: SqlScope, sequences: readonly number[]): Promise<void>;
  /** For each term, the sequence numbers of the memories that have it, in rising order. */
  postings(scope: SqlScope, terms: readonly string[], reach: Reach): Promise<number[][]>;
}

const SQLITE_KEYWORDS: KeywordIndex = {
  add: (scope, memories) =>
    addKeywords(
      scope,
      memories.map(({ sequence }) => sequence),
    ),
  remove: removeKeywords,
  postings,
};

export function keywordsOf({ dialect }: SqlScope): KeywordIndex {
  return dialect === "sqlite" ? SQLITE_KEYWORDS : POSTGRES_KEYWORDS;
}
