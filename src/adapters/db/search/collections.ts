import type { Collection } from "../../../core/ports/search-records.ts";
import type { OwnerFilter } from "../../../core/records/owner.ts";
import type { SqlScope } from "../sql-scope.ts";
import { readHead } from "./head.ts";
import { LoadedCollection } from "./loaded-collection.ts";

const MOST_COLLECTIONS = 1000;
const MOST_ENTRIES = 1_250_000;

/** For each open database, its collections from the least to the most recently used. */
const LOADED = new WeakMap<object, Map<string, LoadedCollection>>();

/** The collection that `filter` names, from memory as far as the database hasn't changed. */
export async function collectionOf(scope: SqlScope, filter: OwnerFilter): Promise<Collection> {
  const head = await readHead(scope);
  // What a transaction sees may never be committed, so none of it is kept.
  if (scope.db.isTransaction) return new LoadedCollection(scope.tenant, filter, head).at(scope, head);

  const loaded = LOADED.get(scope.database) ?? new Map<string, LoadedCollection>();
  LOADED.set(scope.database, loaded);
  const { project_id, or_no_project = false, user_id, agent_id, session_id } = filter;
  const key = JSON.stringify([scope.tenant, project_id, or_no_project, user_id, agent_id, session_id]);
  const kept = loaded.get(key);
  const current =
    kept && (await kept.follows(scope, head)) ? kept : new LoadedCollection(scope.tenant, filter, head);
  loaded.delete(key);
  loaded.set(key, current);

  const sizeBefore = current.size;
  const collection = await current.at(scope, head);
  if (current !== kept || current.size > sizeBefore) evict(loaded);
  return collection;
}

export function dropCollections(scope: SqlScope): void {
  LOADED.delete(scope.database);
}

function evict(loaded: Map<string, LoadedCollection>): void {
  let entries = 0;
  for (const { size } of loaded.values()) entries += size;
  for (const [key, { size }] of loaded) {
    if (loaded.size === 1 || (loaded.size <= MOST_COLLECTIONS && entries <= MOST_ENTRIES)) return;
    loaded.delete(key);
    entries -= size;
  }
}
