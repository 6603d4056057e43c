import type { SqlScope } from "../sql-scope.ts";
import { among, query, withRows } from "./statements.ts";
import { termToken } from "./tokens.ts";

// SQLite's keyword index: FTS5, with no copy of the content.

/**
 * FTS5 writes a segment at every commit, which costs more than all the rest of a write. So it is given memories
 * in blocks of at least this many, and those since the last block are searched in `search_entries`.
 */
const BLOCK = 128;
/** Every entry up to this sequence number is in FTS5. The index spans tenants, so the row belongs to none. */
const MARK = "tenant = '' and name = 'search.indexed_to'";
const INDEXED_TO = `coalesce((select cast(value as integer) from state where ${MARK}), 0)`;

/** Past this many shelves it is quicker to read a term's postings on all of them. */
const MOST_SHELVES = 200;

/** Where to look. Memories from elsewhere may come back too. */
export interface Reach {
  shelves: ReadonlySet<string>;
  first: number;
  last: number;
}

/** What `search_entries.terms` holds: the shelf and then each term, with a space after each. */
export function storedTerms(shelf: string, terms: readonly string[]): string {
  return terms.length === 0 ? `${shelf} ` : `${shelf} ${terms.join(" ")} `;
}

/** Call it after inserting their entries. */
export async function addKeywords(scope: SqlScope, sequences: readonly number[]): Promise<void> {
  const [{ mark = 0 } = {}] = await query<{ mark: number }>(scope, `select ${INDEXED_TO} as mark`);
  const late = sequences.filter((sequence) => sequence <= mark);
  const [wanted, list] = among(scope, "sequence", late);
  const rows = late.length === 0 ? [] : await indexRows(scope, wanted, [list]);

  const last = sequences.reduce((highest, sequence) => Math.max(highest, sequence), 0);
  const block =
    last - mark < BLOCK ? [] : await indexRows(scope, "sequence > ? and sequence <= ?", [mark, last]);
  await withRows(scope, rows.concat(block), (values) => `insert into search_terms (rowid, tokens) ${values}`);
  if (block.length === 0) return;
  await query(
    scope,
    "replace into state (tenant, actor, name, value) values ('', '', 'search.indexed_to', ?)",
    [String(last)],
  );
}

/** Call it before deleting their entries. */
export async function removeKeywords(scope: SqlScope, sequences: readonly number[]): Promise<void> {
  const [wanted, list] = among(scope, "sequence", sequences);
  const rows = await indexRows(scope, `${wanted} and sequence <= ${INDEXED_TO}`, [list]);
  const commands = rows.map((row) => ["delete", ...row]);
  await withRows(
    scope,
    commands,
    (values) => `insert into search_terms (search_terms, rowid, tokens) ${values}`,
  );
}

/** For each term, the sequence numbers of the memories that have it, in rising order. */
export async function postings(scope: SqlScope, terms: readonly string[], reach: Reach): Promise<number[][]> {
  const shelves = reach.shelves.size > MOST_SHELVES ? ["*"] : [...reach.shelves];
  const searches = terms.map((term) => {
    const token = termToken(term);
    return [shelves.map((shelf) => token + shelf).join(" OR "), ` ${term} `];
  });
  const rows = await query<{ indexed: string; recent: string }>(
    scope,
    `with reach (first, last) as (select cast(? as integer), cast(? as integer))
     select
       (select json_group_array(rowid) from search_terms
        where search_terms match searches.value ->> 0 and rowid between first and last) as indexed,
       (select json_group_array(sequence) from search_entries
        where sequence between max(first, ${INDEXED_TO} + 1) and last and instr(terms, word)) as recent
     from reach, (select value, value ->> 1 as word from json_each(?) limit -1 offset 0) as searches`,
    [reach.first, reach.last, JSON.stringify(searches)],
  );
  return rows.map(({ indexed, recent }) => JSON.parse(indexed).concat(JSON.parse(recent)));
}

async function indexRows(
  scope: SqlScope,
  condition: string,
  parameters: unknown[],
): Promise<[number, string][]> {
  const rows = await query<{ sequence: number; terms: string }>(
    scope,
    `select sequence, terms from search_entries where ${condition} order by sequence`,
    parameters,
  );
  return rows.map(({ sequence, terms }) => {
    const [shelf, ...words] = terms.slice(0, -1).split(" ");
    return [sequence, words.length === 0 ? "" : words.map(termToken).join(`${shelf} `) + shelf];
  });
}
