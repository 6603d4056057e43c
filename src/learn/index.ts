// The learners, and the runner that takes their drafts to the gate.

export { consolidate, learnFromAttempt } from "./consolidate.ts";
export { mergeProjects, mergeShownFolders } from "./merge-projects.ts";
