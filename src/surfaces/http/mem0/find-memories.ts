import type { Memory } from "../../../core/records/memory.ts";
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
    const listed = await asMem0(memory, page.memories, latestOnly);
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
    const found = (await asMem0(memory, results, latestOnly)).filter((each) => keeps?.(each) ?? true);
    if (found.length >= limit || results.length < depth || depth === DEEPEST) return found.slice(0, limit);
  }
}

/** An update doesn't change when a memory was created, so a later version takes that from the first. */
async function asMem0(memory: Operations, found: Memory[], latestOnly: boolean): Promise<Mem0Memory[]> {
  const shown: Mem0Memory[] = [];
  for (const each of found.filter((one) => isMem0Memory(one) && !(latestOnly && one.outdated))) {
    const view = toMem0(each);
    const [first = each] = view.id === each.id ? [] : (await memory.memoryVersions({ id: each.id })).versions;
    shown.push({ ...view, created_at: first.observation_date });
  }
  return shown;
}
