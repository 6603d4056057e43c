import { QueryClient } from "@tanstack/react-query";

/** The cache of all that the console has read. */
export const queries = new QueryClient({
  defaultOptions: {
    // A local server answers while the computer is offline, and a refusal is no better the second time.
    queries: { networkMode: "always", retry: false, staleTime: 10_000 },
    mutations: { networkMode: "always" },
  },
});

/** Reads what is on screen again, and forgets the other pages, so that none shows the state from before the change. */
export function refreshAfterChange(): void {
  queries.removeQueries({ type: "inactive" });
  void queries.invalidateQueries();
}
