// What happened and what it means: memories, runs, facts, conflicts, summaries and code history.

export {
  areFlukes,
  choiceOf,
  common,
  environmentOf,
  groupBy,
  hasPart,
  invocationOf,
  patternsOf,
  RECURRING,
  sessionsOf,
  situate,
  unaided,
  withValue,
} from "./cases/evidence.ts";
export { absentFacts, beforeTheFix, groundsOf, lackingUnlisted, triedInVain } from "./cases/grounds.ts";
export { keysNamedIn } from "./cases/keys-named-in.ts";
export { type Grounds, mayApply, projectConditions, sharedConditions } from "./cases/lesson-conditions.ts";
export { handles, normalisePath, samePath } from "./code/code-names.ts";
export { excavate } from "./code/excavate.ts";
export { openRepository, projectPath, unlessGitFails } from "./code/open-repository.ts";
export { recordChange } from "./code/record-change.ts";
export type { Unread } from "./conflicts/audit-conflicts.ts";
export { auditConflicts, recordedConflicts } from "./conflicts/audit-conflicts.ts";
export { settleConflict, undoUpdate } from "./conflicts/decide-conflict.ts";
export { factHistory, type Subject } from "./conflicts/fact-history.ts";
export { linkConflicts, stepsFor } from "./conflicts/plan.ts";
export { resolveStatement } from "./conflicts/resolve-statement.ts";
export { similarStatements } from "./conflicts/similar-statements.ts";
export { takeExcerpts } from "./excerpts/take-excerpts.ts";
export { evidenceIn } from "./extraction/evidence-in.ts";
export { extractFacts } from "./extraction/extract-facts.ts";
export { claimExtraction, countByStatus } from "./extraction/extraction-jobs.ts";
export { extractorVersion } from "./extraction/extraction-prompt.ts";
export { wordsOf } from "./extraction/ground-fact.ts";
export { type Known, knownOfUser, recordReplacements } from "./extraction/known-statements.ts";
export { recordScreened, withoutRepeats } from "./extraction/record-screened.ts";
export { reasonFor, type ScreenedFact, screenFact } from "./extraction/screen-fact.ts";
export { claimOf } from "./facts/claim-of.ts";
export { describeFact } from "./facts/describe-fact.ts";
export { drawFacts, isReply, LONGEST_REMARK, readMemory } from "./facts/draw-facts.ts";
export { ownProse } from "./facts/own-prose.ts";
export { recordFacts } from "./facts/record-facts.ts";
export { rereadFacts } from "./facts/reread-facts.ts";
export { currentText } from "./facts/staleness.ts";
export { loadTimelines, type Timeline, timelinesOf } from "./facts/timeline.ts";
export { markOutdated } from "./facts/with-currency.ts";
export { askModel, requireModel, spendingDay } from "./model/ask-model.ts";
export { probeModel } from "./model/probe-model.ts";
export { readReply } from "./model/read-reply.ts";
export { absorbProject } from "./projects/absorb-project.ts";
export { commonFacts, lastKnownFacts, ownFacts, rememberFacts } from "./projects/project-facts.ts";
export { resolveProject } from "./projects/resolve-project.ts";
export { analyse } from "./recall/analyse.ts";
export { closenessOfTexts } from "./recall/closeness.ts";
export { getMemory } from "./recall/get-memory.ts";
export { type Recalled, recallMemories } from "./recall/recall.ts";
export { appendMemories, limitWrite } from "./retain/append-memories.ts";
export { embedBacklog, embedPending } from "./retain/embed-pending.ts";
export type { Utterance, Write } from "./retain/retain.ts";
export { retainWrite, writeKey } from "./retain/retain.ts";
export { allVersions, originalId, revise, versionsOf } from "./retain/revisions.ts";
export { tombstonesOfEvents, tombstonesOfWrites } from "./retain/tombstones.ts";
export { applyVerdicts } from "./runs/apply-verdicts.ts";
export { chooseTranscripts } from "./runs/choose-transcripts.ts";
export { addRecording, emptyCounts, ImportTally, importTranscripts } from "./runs/import-transcripts.ts";
export { doubtedEvidence, settleDoubts } from "./runs/misreadings.ts";
export { nextRevision, type Recording, RUNS_LOCK, type RunOverrides, recordRun } from "./runs/record-run.ts";
export { screenEvent, screenRun } from "./runs/screen-run.ts";
export { findSession } from "./summaries/find-session.ts";
export { closeByHand, reopenByHand, SUMMARIES_LOCK } from "./summaries/open-items.ts";
export { reviewBriefedItems, reviewOpenItems } from "./summaries/review-open-items.ts";
export { recordGist, type SessionOwner, sessionsToTell } from "./summaries/session-gists.ts";
export { summarizeSession } from "./summaries/summarize-session.ts";
export { findVersion, presentVersion, restoreVersion, standingNotes } from "./summaries/versions.ts";
export { recordSpans, settleTraces } from "./traces/record-spans.ts";
export { screenSpan } from "./traces/screen-span.ts";
export { TraceImport } from "./traces/trace-import.ts";
export { userStatements } from "./users/user-statements.ts";
export { approachOf, fileVerdicts, isGiven } from "./verdicts/file-verdicts.ts";
export { isRepeatable, isRoutine, jobOf } from "./verdicts/jobs.ts";
export {
  counterRuns,
  environmentsOf,
  hasSucceeded,
  type JudgedRun,
  judgedRuns,
  keysInvolved,
  MOST_VERDICTS,
  sourcesOf,
} from "./verdicts/judged-runs.ts";
