// Hiding and erasing a record, with all that was derived from it.

export { countsOf, erase, planErasure } from "./erase.ts";
export { hide } from "./hide.ts";
export { pruneOutputs } from "./prune.ts";
export type { Selection } from "./reach.ts";
