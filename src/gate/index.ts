// The only way by which a lesson is stored, released, judged or withdrawn.

export { isAdvised } from "./checks/harm-check.ts";
export { objectionsTo } from "./checks/objections-to.ts";
export { replayRecorded } from "./checks/replay-recorded.ts";
export {
  type Decision,
  decideOn,
  decisionHistory,
  dropDecisions,
  type Target,
  undoDecision,
} from "./decisions/decisions.ts";
export { versionsChangedBy } from "./decisions/subjects.ts";
export { findFault } from "./diagnosis/find-fault.ts";
export { evaluate } from "./evaluation/evaluate.ts";
export { evaluationCheck } from "./evaluation/report.ts";
export { queryOf } from "./evaluation/verdict-cases.ts";
export { evaluateExtractor } from "./extractors/evaluate-extractor.ts";
export { extractorNextStep } from "./extractors/extractor-register.ts";
export { approveExtractor, promoteExtractor, rollBackExtractor } from "./extractors/release-extractor.ts";
export { retryExtractions } from "./extractors/retry-extractions.ts";
export { runExtraction } from "./extractors/run-extraction.ts";
export { learnerRecords } from "./health/learner-records.ts";
export { degradation, reportHealth } from "./health/report-health.ts";
export { approvedLessons, isServing } from "./lessons/approved-lessons.ts";
export { findLesson, findVersions, type LessonReference } from "./lessons/find-lesson.ts";
export { nextStep } from "./lessons/next-step.ts";
export {
  presentLesson,
  presentToReader,
  titleForAgents,
  withoutHarm,
  withoutSourceQuotes,
} from "./lessons/present-lesson.ts";
export { stillHolds } from "./lessons/still-holds.ts";
export { atGate } from "./lifecycle/at-gate.ts";
export { expireDue } from "./lifecycle/expire-due.ts";
export { flagLostEvidence } from "./lifecycle/flag-lost-evidence.ts";
export {
  approve,
  confirm,
  type MaintainerStep,
  promote,
  reject,
  restore,
  revert,
  type StepRequest,
} from "./lifecycle/maintainer-steps.ts";
export { markLesson } from "./lifecycle/mark-lesson.ts";
export { settlePolicy, storePolicy } from "./lifecycle/policy.ts";
export { proposeRetirement } from "./lifecycle/propose-retirement.ts";
export { isRechecked, recheckReleases } from "./lifecycle/recheck-releases.ts";
export { retireDuplicates } from "./lifecycle/retire-duplicates.ts";
export { withdrawUnfounded } from "./lifecycle/withdraw-unfounded.ts";
export { withdrawWorkOf } from "./lifecycle/withdraw-work.ts";

export { endPause, isOpenPause, reportContradiction } from "./outcomes/counter-evidence.ts";
export type { Credit } from "./outcomes/credit-outcome.ts";
export { creditSession } from "./outcomes/credit-session.ts";
export { offerLessons, storedKnowledge } from "./outcomes/offer-lessons.ts";
export { posesProblem, recordDelivery } from "./outcomes/record-delivery.ts";
export { reportOutcome } from "./outcomes/report-outcome.ts";
export { writeBack } from "./outcomes/write-back.ts";
export { discredit } from "./propose/discredit.ts";
export { lessonImporter, type Offer } from "./propose/import-lesson.ts";
export { type Proposal, propose } from "./propose/propose.ts";
export { proposeOffered } from "./propose/propose-offered.ts";
export { share } from "./propose/share.ts";
export { submit } from "./propose/submit.ts";
export { rankCandidates } from "./queue/rank-candidates.ts";
export { diffAgainst, reviewCards } from "./queue/review-card.ts";
export { RELEASED } from "./rules/release-policy.ts";
export { chooseStrategies, type Occasion } from "./strategies/choose-strategies.ts";
export { creditStrategies } from "./strategies/credit-strategies.ts";
export { countSkip, trackAttempt } from "./strategies/pauses.ts";
export { recordAttempt } from "./strategies/record-attempt.ts";
export { describeTask, kindOfTask, type Scope, taskConditions } from "./strategies/task-conditions.ts";
