// The learners, and the runner that takes their drafts to the gate.

export { consolidate, learnFromAttempt } from "./consolidate.ts";
export { REFLECTION } from "./learners/reflection/reflection.ts";
export { mergeProjects, mergeShownFolders } from "./merge-projects.ts";
export { overviewOf } from "./overview/overview-of.ts";
export { occurrenceFinder } from "./overview/troubles.ts";
export { proposePrecedent } from "./precedents/propose-precedent.ts";
export { quoteCall } from "./precedents/quote-call.ts";
export { recheckStored } from "./recheck-stored.ts";
export {
  askForDrafts,
  prepareReflection,
  projectOfDigest,
  reflectAnew,
  submitReflection,
} from "./reflect.ts";
export { type Reflected, reflectInTurn } from "./reflect-in-turn.ts";
