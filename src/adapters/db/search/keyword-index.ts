import type { Analysed } from "../../../core/ports/memory-records.ts";
import type { Owner } from "../../../core/records/owner.ts";
import type { SqlScope } from "../sql-scope.ts";
import { among, query, withRows } from "../statements.ts";

export interface KeywordIndex {
  /** Writes their entries, and makes them findable. */
  add(scope: SqlScope, entries: readonly Analysed[]): Promise<void>;
  /** Call it before deleting their entries. */
  remove(scope: SqlScope, sequences: readonly number[]): Promise<void>;
  /** Files memories under other shelves. */
  reshelve(scope: SqlScope, shelves: ReadonlyMap<number, string>): Promise<void>;
  /** For each term, the sequence numbers of the memories that have it, in rising order. */
  postings(scope: SqlScope, terms: readonly string[], reach: Reach): Promise<number[][]>;
}

/** Where to look. Memories from elsewhere may come back too. */
interface Reach {
  shelves: ReadonlySet<string>;
  first: number;
  last: number;
}

export function keywordsOf({ dialect }: SqlScope): KeywordIndex {
  return dialect === "sqlite" ? SQLITE_KEYWORDS : POSTGRES_KEYWORDS;
}

/**
 * What `search_entries.terms` holds: the shelf and then each term, with a space after each. Once FTS5 has an
 * episode, its entry keeps the shelf alone.
 */
function storedTerms(shelf: string, terms: readonly string[]): string {
  return terms.length === 0 ? `${shelf} ` : `${shelf} ${terms.join(" ")} `;
}

const ENTRY_COLUMNS = "tenant, actor, sequence, term_count, voice, traits, mentioned_start, mentioned_end";

async function insertEntries(
  scope: SqlScope,
  entries: readonly Analysed[],
  keepsTerms: (memory: Analysed["memory"]) => boolean,
): Promise<void> {
  const { tenant, actor } = scope;
  const rows = entries.map(({ memory, analysis: { terms, speaker, traits, mentioned } }) => {
    const { start = null, end = null } = mentioned ?? {};
    const stored = storedTerms(shelfToken(tenant, memory), keepsTerms(memory) ? terms : []);
    return [tenant, actor, memory.sequence, terms.length, speaker, traits, start, end, stored];
  });
  await withRows(scope, rows, (values) => `insert into search_entries (${ENTRY_COLUMNS}, terms) ${values}`);
}

/** A memory's terms, and where they are filed. */
interface Keywords {
  sequence: number;
  shelf: string;
  terms: readonly string[];
}

function keywordsIn({ tenant }: SqlScope, entries: readonly Analysed[]): Keywords[] {
  return entries.map(({ memory, analysis: { terms } }) => ({
    sequence: memory.sequence,
    shelf: shelfToken(tenant, memory),
    terms,
  }));
}

function storedKeywords(entry: { sequence: unknown; terms: string }): Keywords {
  const [shelf = "", ...terms] = entry.terms.slice(0, -1).split(" ");
  return { sequence: Number(entry.sequence), shelf, terms };
}

// SQLite's keyword index: FTS5, with no copy of the content.

/**
 * FTS5 writes a segment at every commit, which costs more than all the rest of a write. So it is given memories
 * in blocks of at least this many, and those since the last block are searched in `search_entries`.
 */
const BLOCK = 128;
/** Every entry up to this sequence number is in FTS5. The index spans tenants, so the row belongs to none. */
const MARK = "tenant = '' and name = 'search.indexed_to'";
const INDEXED_TO = `coalesce((select cast(value as integer) from state where ${MARK}), 0)`;

const SHELF_LENGTH = 4;
const SHELF_OF_TOKEN = /\w{4}\b/g;

type IndexRow = [sequence: number, tokens: string];

/** Past this many shelves it is quicker to read a term's postings on all of them. */
const MOST_FTS_SHELVES = 200;

const SQLITE_KEYWORDS: KeywordIndex = {
  add: addKeywords,
  remove: async (scope, sequences) => void (await removeKeywords(scope, sequences)),
  reshelve,
  postings,
};

async function addKeywords(scope: SqlScope, entries: readonly Analysed[]): Promise<void> {
  const [{ mark = 0 } = {}] = await query<{ mark: number }>(scope, `select ${INDEXED_TO} as mark`);
  const last = entries.reduce((highest, { memory }) => Math.max(highest, memory.sequence), 0);
  const through = last - mark < BLOCK ? mark : last;
  const waiting =
    through === mark ? [] : await indexRows(scope, "sequence > ? and sequence <= ?", [mark, through]);
  const due = keywordsIn(
    scope,
    entries.filter(({ memory }) => memory.sequence <= through),
  ).map(toIndexRow);

  await insertTokens(
    scope,
    [...waiting, ...due].sort(([a], [b]) => a - b),
  );
  await shortenEntries(scope, waiting);
  await insertEntries(scope, entries, ({ sequence, kind }) => sequence > through || kind !== "episode");
  if (through === mark) return;
  await query(
    scope,
    "replace into state (tenant, actor, name, value) values ('', '', 'search.indexed_to', ?)",
    [String(through)],
  );
}

async function insertTokens(scope: SqlScope, rows: IndexRow[]): Promise<void> {
  await withRows(scope, rows, (values) => `insert into search_terms (rowid, tokens) ${values}`);
}

/** Takes the terms out of the entries of episodes that FTS5 now has. */
async function shortenEntries(scope: SqlScope, rows: IndexRow[]): Promise<void> {
  if (rows.length === 0) return;
  const [indexed, list] = among(
    scope,
    "sequence",
    rows.map(([sequence]) => sequence),
  );
  // An update would leave their pages half empty for good. Written anew, they fill them.
  const entries = await query<Record<string, unknown> & { sequence: number }>(
    scope,
    `delete from search_entries where ${indexed} returning ${ENTRY_COLUMNS},
       iif((select kind from memories where memories.sequence = search_entries.sequence) = 'episode',
         substr(terms, 1, ${SHELF_LENGTH + 1}), terms)`,
    [list],
  );
  await withRows(
    scope,
    entries.sort((a, b) => a.sequence - b.sequence).map(Object.values),
    (values) => `insert into search_entries (${ENTRY_COLUMNS}, terms) ${values}`,
  );
}

/** FTS5 deletes a row only when it is given the row's tokens. Returns the rows that it had. */
async function removeKeywords(scope: SqlScope, sequences: readonly number[]): Promise<IndexRow[]> {
  const [wanted, list] = among(scope, "sequence", sequences);
  const listed = await indexRows(scope, `${wanted} and sequence <= ${INDEXED_TO}`, [list]);
  const unlisted = listed.flatMap(([sequence, tokens]) => (tokens === "" ? sequence : []));
  const rows = [...new Map([...listed, ...(await readBack(scope, unlisted))])];
  await withRows(
    scope,
    rows.map((row) => ["delete", ...row]),
    (values) => `insert into search_terms (search_terms, rowid, tokens) ${values}`,
  );
  return rows;
}

/** This reads the whole index, which only erasing, pruning and merging need. */
async function readBack(scope: SqlScope, sequences: readonly number[]): Promise<IndexRow[]> {
  if (sequences.length === 0) return [];
  await query(
    scope,
    "create virtual table if not exists temp.postings using fts5vocab (main, search_terms, instance)",
  );
  const [wanted, list] = among(scope, "doc", sequences);
  const statement = `select doc, group_concat(term, ' ') as tokens from temp.postings where ${wanted} group by doc`;
  return (await query<{ doc: number; tokens: string }>(scope, statement, [list])).map(({ doc, tokens }) => [
    doc,
    tokens,
  ]);
}

async function reshelve(scope: SqlScope, shelves: ReadonlyMap<number, string>): Promise<void> {
  const rows = await removeKeywords(scope, [...shelves.keys()]);
  await reshelveEntries(scope, shelves);
  const moved = rows.map(
    ([sequence, tokens]): IndexRow => [sequence, tokens.replace(SHELF_OF_TOKEN, shelves.get(sequence) ?? "")],
  );
  await insertTokens(scope, moved);
  await shortenEntries(scope, moved);
}

async function reshelveEntries(scope: SqlScope, shelves: ReadonlyMap<number, string>): Promise<void> {
  const statement = `update search_entries set terms = cast(? as text) || substr(terms, ${SHELF_LENGTH + 1}) where sequence = ?`;
  for (const [sequence, shelf] of shelves) await query(scope, statement, [shelf, sequence]);
}

async function postings(scope: SqlScope, terms: readonly string[], reach: Reach): Promise<number[][]> {
  const shelves = reach.shelves.size > MOST_FTS_SHELVES ? ["*"] : [...reach.shelves];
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

async function indexRows(scope: SqlScope, condition: string, parameters: unknown[]): Promise<IndexRow[]> {
  const rows = await query<{ sequence: number; terms: string }>(
    scope,
    `select sequence, terms from search_entries where ${condition} order by sequence`,
    parameters,
  );
  return rows.map(storedKeywords).map(toIndexRow);
}

function toIndexRow({ sequence, shelf, terms }: Keywords): IndexRow {
  return [sequence, terms.length === 0 ? "" : terms.map(termToken).join(`${shelf} `) + shelf];
}

/** A tsvector holds at most a megabyte, so a memory with more terms takes several rows. */
const TERMS_PER_ROW = 20_000;
/** Past this many shelves it is quicker to read a term's postings on all of them. */
const MOST_GIN_SHELVES = 50;

/**
 * Full-text search through a GIN index. The tokens are the ones that SQLite gets, and pass through none of
 * PostgreSQL's parsers or dictionaries, so both databases find the same memories in every language.
 */
const POSTGRES_KEYWORDS: KeywordIndex = {
  async add(scope, entries) {
    await insertEntries(scope, entries, () => true);
    await insertTsvectors(scope, keywordsIn(scope, entries));
  },

  async remove(scope, sequences) {
    await query(scope, "delete from search_terms where sequence = any(?) and tenant = ?", [
      sequences,
      scope.tenant,
    ]);
  },

  async reshelve(scope, shelves) {
    await this.remove(scope, [...shelves.keys()]);
    await reshelveEntries(scope, shelves);
    const entries = await query<{ sequence: unknown; terms: string }>(
      scope,
      "select sequence, terms from search_entries where sequence = any(?)",
      [[...shelves.keys()]],
    );
    await insertTsvectors(scope, entries.map(storedKeywords));
  },

  async postings(scope, terms, { shelves, first, last }) {
    const endings = shelves.size > MOST_GIN_SHELVES ? [":*"] : [...shelves];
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

async function insertTsvectors(scope: SqlScope, memories: readonly Keywords[]): Promise<void> {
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
}

/**
 * The keyword index holds tokens, each the hash of a term followed by the hash of a shelf: the tenant,
 * project, user and agent that a memory belongs to. So a look-up reads one owner's postings and nobody
 * else's, and no word can linger in a page key after erasure. Tokens are stored: they can never change.
 */
export function shelfToken(tenant: string, owner: Omit<Owner, "session_id">): string {
  return hashed([tenant, owner.project_id, owner.user_id, owner.agent_id].join("\0")).slice(0, SHELF_LENGTH);
}

export function termToken(term: string): string {
  return hashed(term);
}

const DIGITS = "0123456789abcdefghijklmnopqrstuv";
const DIGIT_PAIRS = [...DIGITS].flatMap((first) => [...DIGITS].map((second) => first + second));

/** Forty bits from two multiplicative hashes, as eight letters and digits. */
function hashed(text: string): string {
  let high = 0x811c9dc5;
  let low = text.length;
  for (let index = 0; index < text.length; index++) {
    const code = text.charCodeAt(index);
    high = Math.imul(high ^ code, 0x01000193);
    low = Math.imul(low + code, 0x9e3779b1) ^ (low >>> 15);
  }
  return fourDigits(high) + fourDigits(low);
}

function fourDigits(hash: number): string {
  const mixed = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  return `${DIGIT_PAIRS[mixed >>> 22]}${DIGIT_PAIRS[(mixed >>> 12) & 1023]}`;
}
