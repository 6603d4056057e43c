import type { Operations } from "../../../sdk/bind-operations.ts";
import type { Selection } from "./filters.ts";
import { isMem0Memory, type Mem0Memory, toMem0 } from "./mem0-memory.ts";

const PAGE = 1000;
const DEEPEST = 100_000;

/** Every memory that is selected, the last written first. */
export async function* listSelected(
  memory: Operations,
  { owner, keeps }: Selection,
  latestOnly = false,
): AsyncGenerator<Mem0Memory> {
  let cursor: string | undefined;
  do {
    const page = await memory.memoryList({ ...owner, cursor, limit: PAGE, kinds: ["episode", "fact"] });
    const listed = page.memories
      .filter((each) => isMem0Memory(each) && !(latestOnly && each.outdated))
      .map(toMem0);
    yield* keeps ? listed.filter(keeps) : listed;
    cursor = page.next_cursor ?? undefined;
  } while (cursor !== undefined);
}

interface Search {
  query: string;
  limit: number;
  threshold: number;
  latestOnly: boolean;
}

/** Looks deeper until the filters have let enough through, or nothing more matches. */
export async function searchSelected(
  memory: Operations,
  { owner, keeps }: Selection,
  search: Search,
): Promise<Mem0Memory[]> {
  const { query, limit, threshold, latestOnly } = search;
  for (let depth = limit; ; depth = Math.min(depth * 10, DEEPEST)) {
    const results = (await memory.recall({ ...owner, query, limit: depth })).results.filter(
      ({ score }) => score >= threshold,
    );
    const found = results
      .filter((each) => isMem0Memory(each) && !(latestOnly && each.outdated))
      .map(toMem0)
      .filter((each) => keeps?.(each) ?? true);
    if (found.length >= limit || results.length < depth || depth === DEEPEST) return found.slice(0, limit);
  }
}
