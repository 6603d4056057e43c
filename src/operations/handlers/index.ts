// Every operation's handler, under the name of its SDK method.
export { actionCheck, advise, outcomeReport, playbookRecall } from "./advice.ts";
export { codeArchaeology, codeChangeRecord } from "./code.ts";
export {
  conflictApply,
  conflictList,
  conflictResolve,
  conflictSettle,
  conflictUndo,
  factHistory,
} from "./conflicts.ts";
export { memoryConsolidate } from "./consolidation.ts";
export { decisionTake, decisionUndo } from "./decisions.ts";
export { deliveryList, sessionTimeline } from "./deliveries.ts";
export { forget, prune, retract } from "./erasure.ts";
export { jobReport, lessonCheck, lessonExport, lessonImport, memoryImport } from "./exchange.ts";
export {
  extractorApprove,
  extractorEvaluate,
  extractorList,
  extractorPromote,
  extractorRollback,
} from "./extractors.ts";
export { healthReport, lessonEffects, lessonHistory, modelSpend, requestList, whoami } from "./health.ts";
export { knowHowList, knowHowWithdraw } from "./know-how.ts";
export { lessonEdit, lessonGet, lessonList, lessonPropose, playbookSave } from "./lessons.ts";
export {
  memoryEmbed,
  memoryGet,
  memoryList,
  memoryRevise,
  memoryVersions,
  recall,
  userProfile,
} from "./memories.ts";
export { projectOverview } from "./overview.ts";
export { precedentEnable, precedentList, precedentPropose, precedentWithdraw } from "./precedents.ts";
export { diagnose, playbookPreview } from "./preview.ts";
export { conditionCheck, conditionKeys, environmentDetect, projectList, projectMerge } from "./projects.ts";
export { learnerRollback, reflectionPrepare, reflectionRun, reflectionSubmit } from "./reflection.ts";
export {
  lessonApprove,
  lessonConfirm,
  lessonEvaluate,
  lessonPromote,
  lessonReject,
  lessonRestore,
  lessonRollback,
  lessonShare,
  reviewCard,
  reviewQueue,
} from "./review.ts";
export { runRecord, traceRecord, trajectoryRecord, transcriptImport } from "./runs.ts";
export { briefing, lessonEnforce, lessonPin, sessionRecord } from "./sessions.ts";
export { auditLog, policySet, selfCheck, storeTotals } from "./store.ts";
export {
  openItemClose,
  openItemList,
  sessionList,
  sessionSummarize,
  summaryGet,
  summaryRestore,
} from "./summaries.ts";
export { taskPlan, taskRecord } from "./tasks.ts";
export { addMemory, extractionRetry, extractionStatus, retain } from "./writing.ts";
