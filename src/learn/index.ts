// The learners, and the runner that takes their drafts to the gate.

export { markAsLearned, readNewRuns } from "./cases/read-new-runs.ts";
export { correctionDrafts } from "./learners/corrections/correction-drafts.ts";
export { learnFromFailures } from "./learners/failures/learn-from-failures.ts";
export { narrowerDrafts } from "./learners/narrowing/narrower-drafts.ts";
export { recurringFactDrafts } from "./learners/recurring-facts/recurring-facts.ts";
export { learnFromReverts } from "./learners/reverts/learn-from-reverts.ts";
export { learnFromFailure } from "./learners/strategies/learn-from-failure.ts";
export { learnFromSuccess } from "./learners/strategies/learn-from-success.ts";
export { learnFromVerdicts } from "./learners/verdicts/learn-from-verdicts.ts";
export { leftovers } from "./leftovers.ts";
export { withoutTasks } from "./without-tasks.ts";
