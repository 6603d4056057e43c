export { conflictResolve } from "./conflict-resolve.ts";
export { conflictSettle } from "./conflict-settle.ts";
export { conflictUndo } from "./conflict-undo.ts";
export { factHistory } from "./fact-history.ts";
