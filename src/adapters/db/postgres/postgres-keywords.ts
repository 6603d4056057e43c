import type { KeywordIndex } from "../search/keywords-of.ts";
import { query, withRows } from "../search/statements.ts";
import { termToken } from "../search/tokens.ts";

/** A tsvector holds at most a megabyte, so a memory with more terms takes several rows. */
const TERMS_PER_ROW = 20_000;
/** Past this many shelves it is quicker to read a term's postings on all of them. */
const MOST_SHELVES = 50;

/**
 * Full-text search through a GIN index. The tokens are the ones that SQLite gets, and pass through none of
 * PostgreSQL's parsers or dictionaries, so both databases find the same memories in every language.
 */
export const POSTGRES_KEYWORDS: KeywordIndex = {
  async add(scope, memories) {
    const rows: unknown[][] = [];
    for (const { sequence, shelf, terms } of memories) {
      for (let start = 0; start < terms.length; start += TERMS_PER_ROW) {
        const tokens = terms.slice(start, start + TERMS_PER_ROW).map((term) => termToken(term) + shelf);
        rows.push([scope.tenant, scope.actor, sequence, tokens.join(" ")]);
      }
    }
    await withRows(
      scope,
      rows,
      (values) => `insert into search_terms (tenant, actor, sequence, tokens) ${values}`,
    );
  },

  async remove(scope, sequences) {
    await query(scope, "delete from search_terms where sequence = any(?) and tenant = ?", [
      sequences,
      scope.tenant,
    ]);
  },

  async postings(scope, terms, { shelves, first, last }) {
    const endings = shelves.size > MOST_SHELVES ? [":*"] : [...shelves];
    const searches = terms.map(termToken).map((token) => endings.map((ending) => token + ending).join("|"));
    const rows = await query<{ sequences: number[] | null }>(
      scope,
      `select (select json_agg(sequence order by sequence) from search_terms
               where tokens @@ search and sequence between ? and ? and tenant = ?) as sequences
       from unnest(cast(? as tsquery[])) with ordinality as searches (search, place) order by place`,
      [first, last, scope.tenant, searches],
    );
    return rows.map(({ sequences }) => sequences ?? []);
  },
};
