import type { Collection } from "../../../core/ports/search-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import { SqlSearchRecords } from "../records/search.ts";
import { query } from "../search/statements.ts";

export class PostgresSearchRecords extends SqlSearchRecords {
  override async collection(filter: OwnerFilter): Promise<Collection> {
    const collection = await super.collection(filter);
    const slots = new Map(collection.entries.map(({ sequence, slot }) => [sequence, slot]));
    const holding = async (terms: readonly string[]): Promise<number[][]> => {
      const rows = await query<{ sequences: number[] | null }>(
        this.scope,
        `select (select json_agg(sequence order by sequence) from search_entries where strpos(terms, search) > 0) as sequences
         from unnest(cast(? as text[])) as search`,
        [terms.map((term) => ` ${term} `)],
      );
      return rows.map(({ sequences }) => (sequences ?? []).flatMap((sequence) => slots.get(sequence) ?? []));
    };
    return { ...collection, holding };
  }
}
