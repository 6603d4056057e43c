import type { Store } from "../../core/ports/store.ts";

const markOf = (project_id: string): string => `merged_into:${project_id}`;

/** The ids of the projects that were merged into this one. Digests that were made with them can't be made again. */
export async function mergedIds({ state }: Store, project_id: string | null | undefined): Promise<string[]> {
  return (project_id && (await state.get<string[]>(markOf(project_id)))) || [];
}

/** Call it while `from` still exists. */
export async function noteMerge(store: Store, from: string, into: string): Promise<void> {
  await store.state.set(markOf(into), [
    ...(await mergedIds(store, into)),
    from,
    ...(await mergedIds(store, from)),
  ]);
}
