export { conflictApply } from "./conflict-apply.ts";
export { conflictList } from "./conflict-list.ts";
export { conflictResolve } from "./conflict-resolve.ts";
export { conflictSettle } from "./conflict-settle.ts";
export { conflictUndo } from "./conflict-undo.ts";
export { factHistory } from "./fact-history.ts";
