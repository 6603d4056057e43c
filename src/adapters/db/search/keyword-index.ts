import type { SqlScope } from "../sql-scope.ts";
import { query, withRows } from "./statements.ts";
import { termToken } from "./tokens.ts";

/** Past this many shelves it is quicker to read a term's postings on all of them. */
const MOST_SHELVES = 200;

export interface IndexedMemory {
  sequence: number;
  shelf: string;
  terms: readonly string[];
}

/** Where to look. Memories from elsewhere may come back too. */
export interface Reach {
  shelves: ReadonlySet<string>;
  first: number;
  last: number;
}

// This file is all of search that is written for one database: SQLite's FTS5, with no copy of the content.

export async function addKeywords(scope: SqlScope, memories: readonly IndexedMemory[]): Promise<void> {
  const rows = memories.map((memory) => [memory.sequence, tokensOf(memory)]);
  await withRows(scope, rows, (values) => `insert into search_terms (rowid, tokens) ${values}`);
}

/** Each memory must be given exactly as it was added. */
export async function removeKeywords(scope: SqlScope, memories: readonly IndexedMemory[]): Promise<void> {
  const rows = memories.map((memory) => ["delete", memory.sequence, tokensOf(memory)]);
  await withRows(scope, rows, (values) => `insert into search_terms (search_terms, rowid, tokens) ${values}`);
}

/** For each term, the sequence numbers of the memories that have it, in rising order. */
export async function postings(scope: SqlScope, terms: readonly string[], reach: Reach): Promise<number[][]> {
  const shelves = reach.shelves.size > MOST_SHELVES ? ["*"] : [...reach.shelves];
  const searches = terms.map(termToken).map((token) => shelves.map((shelf) => token + shelf).join(" OR "));
  const rows = await query<{ sequences: string }>(
    scope,
    `select (select json_group_array(rowid) from search_terms
             where search_terms match searches.value
               and rowid between cast(? as integer) and cast(? as integer)) as sequences
     from json_each(?) as searches`,
    [reach.first, reach.last, JSON.stringify(searches)],
  );
  return rows.map((row) => JSON.parse(row.sequences));
}

function tokensOf({ terms, shelf }: IndexedMemory): string {
  return terms.length === 0 ? "" : terms.map(termToken).join(`${shelf} `) + shelf;
}
