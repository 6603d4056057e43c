"""Written from the OpenAPI document by `npm run generate`."""

from abc import ABC, abstractmethod
from typing import Any, cast

from typing_extensions import Unpack

from . import models

TAKES_PROJECT = {
    "action_check",
    "add_memory",
    "advise",
    "briefing",
    "code_archaeology",
    "code_change_record",
    "decision_take",
    "decision_undo",
    "diagnose",
    "environment_detect",
    "fact_history",
    "health_report",
    "job_report",
    "know_how_list",
    "know_how_withdraw",
    "lesson_approve",
    "lesson_check",
    "lesson_confirm",
    "lesson_edit",
    "lesson_effects",
    "lesson_enforce",
    "lesson_evaluate",
    "lesson_export",
    "lesson_get",
    "lesson_history",
    "lesson_import",
    "lesson_list",
    "lesson_pin",
    "lesson_promote",
    "lesson_propose",
    "lesson_reject",
    "lesson_restore",
    "lesson_rollback",
    "lesson_share",
    "memory_get",
    "memory_import",
    "memory_list",
    "memory_revise",
    "memory_versions",
    "open_item_close",
    "open_item_list",
    "outcome_report",
    "playbook_preview",
    "playbook_recall",
    "playbook_save",
    "precedent_enable",
    "precedent_list",
    "precedent_propose",
    "precedent_withdraw",
    "project_overview",
    "recall",
    "retain",
    "review_queue",
    "session_list",
    "session_summarize",
    "summary_get",
    "summary_restore",
    "trajectory_record",
    "transcript_import",
    "user_profile",
    "whoami",
}
"""The operations to which a connection adds its project."""


class Operations(ABC):
    @abstractmethod
    def call(self, operation: str, /, **fields: Any) -> Any: ...

    def action_check(self, **fields: Unpack[models.ActionCheckInput]) -> models.ActionCheckOutput:
        """Check a tool call that is about to run against the lessons that apply here."""
        return cast(models.ActionCheckOutput, self.call("action_check", **fields))

    def add_memory(self, **fields: Unpack[models.AddMemoryInput]) -> models.AddMemoryOutput:
        """Keep a text or messages, with mem0's arguments and result. It only ever adds."""
        return cast(models.AddMemoryOutput, self.call("add_memory", **fields))

    def advise(self, **fields: Unpack[models.AdviseInput]) -> models.AdviseOutput:
        """Get what a hook would tell an agent at this moment of its session: at its start, for a prompt, or before or after a tool call."""
        return cast(models.AdviseOutput, self.call("advise", **fields))

    def audit_log(self, **fields: Unpack[models.AuditLogInput]) -> models.AuditLogOutput:
        """List the steps taken at the gate, oldest first, and check that nobody has edited the log."""
        return cast(models.AuditLogOutput, self.call("audit_log", **fields))

    def briefing(self, **fields: Unpack[models.BriefingInput]) -> models.BriefingOutput:
        """Get the rules, open items and lessons to start work with, whole and within a budget of tokens."""
        return cast(models.BriefingOutput, self.call("briefing", **fields))

    def code_archaeology(self, **fields: Unpack[models.CodeArchaeologyInput]) -> models.CodeArchaeologyOutput:
        """Before changing a file or symbol, see why it is as it is: intents, constraints, rejected approaches, reverts."""
        return cast(models.CodeArchaeologyOutput, self.call("code_archaeology", **fields))

    def code_change_record(self, **fields: Unpack[models.CodeChangeRecordInput]) -> models.CodeChangeRecordOutput:
        """Record why you changed some code, what must stay true, and what you tried and rejected."""
        return cast(models.CodeChangeRecordOutput, self.call("code_change_record", **fields))

    def conflict_apply(self, **fields: Unpack[models.ConflictApplyInput]) -> models.ConflictApplyOutput:
        """Apply the plan that conflict_list shows. What needs a decision stays flagged, and nothing is deleted."""
        return cast(models.ConflictApplyOutput, self.call("conflict_apply", **fields))

    def conflict_list(self, **fields: Unpack[models.ConflictListInput]) -> models.ConflictListOutput:
        """List the unsettled conflicts among recorded facts a page at a time, those that need a decision first."""
        return cast(models.ConflictListOutput, self.call("conflict_list", **fields))

    def conflict_resolve(self, **fields: Unpack[models.ConflictResolveInput]) -> models.ConflictResolveOutput:
        """Weigh a new statement against what is stored, or audit the store for conflicts. A dry run by default."""
        return cast(models.ConflictResolveOutput, self.call("conflict_resolve", **fields))

    def conflict_settle(self, **fields: Unpack[models.ConflictSettleInput]) -> models.ConflictSettleOutput:
        """Decide a conflict that was flagged for review."""
        return cast(models.ConflictSettleOutput, self.call("conflict_settle", **fields))

    def conflict_undo(self, **fields: Unpack[models.ConflictUndoInput]) -> models.ConflictUndoOutput:
        """Take back an update, so that the statement which it made outdated is current again."""
        return cast(models.ConflictUndoOutput, self.call("conflict_undo", **fields))

    def decision_take(self, **fields: Unpack[models.DecisionTakeInput]) -> models.DecisionTakeOutput:
        """Take several steps on lessons, conflicts and open items as one decision: all of them happen, or none does."""
        return cast(models.DecisionTakeOutput, self.call("decision_take", **fields))

    def decision_undo(self, **fields: Unpack[models.DecisionUndoInput]) -> models.DecisionUndoOutput:
        """Take back your latest decision, or the one named: an approval, rejection, promotion, rollback, settling or closing."""
        return cast(models.DecisionUndoOutput, self.call("decision_undo", **fields))

    def diagnose(self, **fields: Unpack[models.DiagnoseInput]) -> models.DiagnoseOutput:
        """Say which layer is at fault when something that should have come back did not, and what to do."""
        return cast(models.DiagnoseOutput, self.call("diagnose", **fields))

    def environment_detect(self, **fields: Unpack[models.EnvironmentDetectInput]) -> models.EnvironmentDetectOutput:
        """Show a folder's project and the facts that lessons' conditions are checked against there."""
        return cast(models.EnvironmentDetectOutput, self.call("environment_detect", **fields))

    def extraction_retry(self, **fields: Unpack[models.ExtractionRetryInput]) -> models.ExtractionRetryOutput:
        """Ask the model again about writes whose extraction failed or is queued. No fact is stored twice."""
        return cast(models.ExtractionRetryOutput, self.call("extraction_retry", **fields))

    def extraction_status(self, **fields: Unpack[models.ExtractionStatusInput]) -> models.ExtractionStatusOutput:
        """Count the writes whose extraction is queued or failed, and the model's tokens spent today."""
        return cast(models.ExtractionStatusOutput, self.call("extraction_status", **fields))

    def extractor_approve(self, **fields: Unpack[models.ExtractorApproveInput]) -> models.ExtractorApproveOutput:
        """Let an extractor that passed evaluation take a share of writes, as a canary."""
        return cast(models.ExtractorApproveOutput, self.call("extractor_approve", **fields))

    def extractor_evaluate(self, **fields: Unpack[models.ExtractorEvaluateInput]) -> models.ExtractorEvaluateOutput:
        """Run the configured model over a fixed set of texts, which it must pass before it can be approved."""
        return cast(models.ExtractorEvaluateOutput, self.call("extractor_evaluate", **fields))

    def extractor_list(self, **fields: Unpack[models.ExtractorListInput]) -> models.ExtractorListOutput:
        """List each model and prompt that has extracted facts or is waiting to, with its standing at the gate."""
        return cast(models.ExtractorListOutput, self.call("extractor_list", **fields))

    def extractor_promote(self, **fields: Unpack[models.ExtractorPromoteInput]) -> models.ExtractorPromoteOutput:
        """Let a canary extractor take every write, in place of the active one."""
        return cast(models.ExtractorPromoteOutput, self.call("extractor_promote", **fields))

    def extractor_rollback(self, **fields: Unpack[models.ExtractorRollbackInput]) -> models.ExtractorRollbackOutput:
        """Withdraw every fact of one extractor version, and queue its writes again. The texts stay."""
        return cast(models.ExtractorRollbackOutput, self.call("extractor_rollback", **fields))

    def fact_history(self, **fields: Unpack[models.FactHistoryInput]) -> models.FactHistoryOutput:
        """List what was said about a thing over time, oldest first, and what is outdated."""
        return cast(models.FactHistoryOutput, self.call("fact_history", **fields))

    def forget(self, **fields: Unpack[models.ForgetInput]) -> models.ForgetOutput:
        """Erase a memory, user, session or project and all that was derived from it. It only previews unless dry_run is false."""
        return cast(models.ForgetOutput, self.call("forget", **fields))

    def health_report(self, **fields: Unpack[models.HealthReportInput]) -> models.HealthReportOutput:
        """Find dogma, lessons that no longer cover their evidence, and lessons that are decaying or stale."""
        return cast(models.HealthReportOutput, self.call("health_report", **fields))

    def job_report(self, **fields: Unpack[models.JobReportInput]) -> models.JobReportOutput:
        """Give a job's verdict to the lessons that a session saw, but for those that it was seen to ignore."""
        return cast(models.JobReportOutput, self.call("job_report", **fields))

    def know_how_list(self, **fields: Unpack[models.KnowHowListInput]) -> models.KnowHowListOutput:
        """List the commands that keep building, testing and checking a project."""
        return cast(models.KnowHowListOutput, self.call("know_how_list", **fields))

    def know_how_withdraw(self, **fields: Unpack[models.KnowHowWithdrawInput]) -> models.KnowHowWithdrawOutput:
        """Keep a command out of a project's briefings, however often it works."""
        return cast(models.KnowHowWithdrawOutput, self.call("know_how_withdraw", **fields))

    def learner_rollback(self, **fields: Unpack[models.LearnerRollbackInput]) -> models.LearnerRollbackOutput:
        """Withdraw every lesson, draft and fact of one learner version. health_report lists the versions."""
        return cast(models.LearnerRollbackOutput, self.call("learner_rollback", **fields))

    def lesson_approve(self, **fields: Unpack[models.LessonApproveInput]) -> models.LessonApproveOutput:
        """Let a candidate into its canary, where agents are offered it on trial."""
        return cast(models.LessonApproveOutput, self.call("lesson_approve", **fields))

    def lesson_check(self, **fields: Unpack[models.LessonCheckInput]) -> models.LessonCheckOutput:
        """Say of each released lesson whether its conditions still hold in a checkout. It changes nothing."""
        return cast(models.LessonCheckOutput, self.call("lesson_check", **fields))

    def lesson_confirm(self, **fields: Unpack[models.LessonConfirmInput]) -> models.LessonConfirmOutput:
        """Say that a released lesson still holds, which takes it off the list for a re-check."""
        return cast(models.LessonConfirmOutput, self.call("lesson_confirm", **fields))

    def lesson_edit(self, **fields: Unpack[models.LessonEditInput]) -> models.LessonEditOutput:
        """Change some of a lesson's fields, starting from its newest version. The result is checked, and waits as a new candidate."""
        return cast(models.LessonEditOutput, self.call("lesson_edit", **fields))

    def lesson_effects(self, **fields: Unpack[models.LessonEffectsInput]) -> models.LessonEffectsOutput:
        """For each learned lesson in use, count the sessions that hit its error before its release and since."""
        return cast(models.LessonEffectsOutput, self.call("lesson_effects", **fields))

    def lesson_enforce(self, **fields: Unpack[models.LessonEnforceInput]) -> models.LessonEnforceOutput:
        """Have hooks deny the calls that this version of a lesson speaks against. A new version only cautions again."""
        return cast(models.LessonEnforceOutput, self.call("lesson_enforce", **fields))

    def lesson_evaluate(self, **fields: Unpack[models.LessonEvaluateInput]) -> models.LessonEvaluateOutput:
        """Judge a lesson on a frozen set of cases. The same lesson, dataset and judge give the same report."""
        return cast(models.LessonEvaluateOutput, self.call("lesson_evaluate", **fields))

    def lesson_export(self, **fields: Unpack[models.LessonExportInput]) -> models.LessonExportOutput:
        """Give the lessons in use that a maintainer approved, with their conditions, as lesson_import takes them."""
        return cast(models.LessonExportOutput, self.call("lesson_export", **fields))

    def lesson_get(self, **fields: Unpack[models.LessonGetInput]) -> models.LessonGetOutput:
        """Read a lesson's newest version, or the one named, with its evidence, checks and next step, and the version that agents get in its place."""
        return cast(models.LessonGetOutput, self.call("lesson_get", **fields))

    def lesson_history(self, **fields: Unpack[models.LessonHistoryInput]) -> models.LessonHistoryOutput:
        """List a lesson's versions, and the latest sessions that it reached with how each went."""
        return cast(models.LessonHistoryOutput, self.call("lesson_history", **fields))

    def lesson_import(self, **fields: Unpack[models.LessonImportInput]) -> models.LessonImportOutput:
        """Propose many lessons from elsewhere, as candidates of one project. Repeats add nothing."""
        return cast(models.LessonImportOutput, self.call("lesson_import", **fields))

    def lesson_list(self, **fields: Unpack[models.LessonListInput]) -> models.LessonListOutput:
        """List a project's lessons and the shared ones, oldest first. With no project, list them all."""
        return cast(models.LessonListOutput, self.call("lesson_list", **fields))

    def lesson_pin(self, **fields: Unpack[models.LessonPinInput]) -> models.LessonPinOutput:
        """Put a lesson first in every briefing where its conditions hold."""
        return cast(models.LessonPinOutput, self.call("lesson_pin", **fields))

    def lesson_promote(self, **fields: Unpack[models.LessonPromoteInput]) -> models.LessonPromoteOutput:
        """Make a canary active without waiting for its outcomes to prove it."""
        return cast(models.LessonPromoteOutput, self.call("lesson_promote", **fields))

    def lesson_propose(self, **fields: Unpack[models.LessonProposeInput]) -> models.LessonProposeOutput:
        """Propose a lesson of any kind. It is checked, and waits for a maintainer before any agent sees it."""
        return cast(models.LessonProposeOutput, self.call("lesson_propose", **fields))

    def lesson_reject(self, **fields: Unpack[models.LessonRejectInput]) -> models.LessonRejectOutput:
        """Turn a candidate down. It isn't proposed again without new evidence."""
        return cast(models.LessonRejectOutput, self.call("lesson_reject", **fields))

    def lesson_restore(self, **fields: Unpack[models.LessonRestoreInput]) -> models.LessonRestoreOutput:
        """Give a rolled-back, demoted or expired lesson a new canary, with its counters reset."""
        return cast(models.LessonRestoreOutput, self.call("lesson_restore", **fields))

    def lesson_rollback(self, **fields: Unpack[models.LessonRollbackInput]) -> models.LessonRollbackOutput:
        """Take a released version out of use, bring back the one before it, and list the sessions that saw it."""
        return cast(models.LessonRollbackOutput, self.call("lesson_rollback", **fields))

    def lesson_share(self, **fields: Unpack[models.LessonShareInput]) -> models.LessonShareOutput:
        """Propose a project's lesson for every project. Only its conditions will limit it, and it waits for approval."""
        return cast(models.LessonShareOutput, self.call("lesson_share", **fields))

    def memory_consolidate(self, **fields: Unpack[models.MemoryConsolidateInput]) -> models.MemoryConsolidateOutput:
        """Learn lessons from what recurs in recorded sessions, and send them to the gate. Safe to repeat."""
        return cast(models.MemoryConsolidateOutput, self.call("memory_consolidate", **fields))

    def memory_embed(self, **fields: Unpack[models.MemoryEmbedInput]) -> models.MemoryEmbedOutput:
        """Embed the memories that have no vector of the current embedder. An interrupted run resumes."""
        return cast(models.MemoryEmbedOutput, self.call("memory_embed", **fields))

    def memory_get(self, **fields: Unpack[models.MemoryGetInput]) -> models.MemoryGetOutput:
        """Read one memory in full, with the ids of what it came from and of what was derived from it."""
        return cast(models.MemoryGetOutput, self.call("memory_get", **fields))

    def memory_import(self, **fields: Unpack[models.MemoryImportInput]) -> models.MemoryImportOutput:
        """Keep many memories from another tool, with their dates and owners. Repeats add nothing."""
        return cast(models.MemoryImportOutput, self.call("memory_import", **fields))

    def memory_list(self, **fields: Unpack[models.MemoryListInput]) -> models.MemoryListOutput:
        """List memories a page at a time, the last written first."""
        return cast(models.MemoryListOutput, self.call("memory_list", **fields))

    def memory_revise(self, **fields: Unpack[models.MemoryReviseInput]) -> models.MemoryReviseOutput:
        """Correct a memory by adding a version that is recalled in its place. Earlier versions are kept."""
        return cast(models.MemoryReviseOutput, self.call("memory_revise", **fields))

    def memory_versions(self, **fields: Unpack[models.MemoryVersionsInput]) -> models.MemoryVersionsOutput:
        """List every version of a memory, oldest first. Once it is retracted, their words are left out."""
        return cast(models.MemoryVersionsOutput, self.call("memory_versions", **fields))

    def model_spend(self, **fields: Unpack[models.ModelSpendInput]) -> models.ModelSpendOutput:
        """Count the model's tokens and calls on each of the last days, for the whole store."""
        return cast(models.ModelSpendOutput, self.call("model_spend", **fields))

    def open_item_close(self, **fields: Unpack[models.OpenItemCloseInput]) -> models.OpenItemCloseOutput:
        """Close an open item. Only decision_undo opens it again."""
        return cast(models.OpenItemCloseOutput, self.call("open_item_close", **fields))

    def open_item_list(self, **fields: Unpack[models.OpenItemListInput]) -> models.OpenItemListOutput:
        """List what summarised sessions left unfinished, newest first."""
        return cast(models.OpenItemListOutput, self.call("open_item_list", **fields))

    def outcome_report(self, **fields: Unpack[models.OutcomeReportInput]) -> models.OutcomeReportOutput:
        """Say how a task ended, by the receipt that playbook_recall gave or by its session. Report also when no lesson applied."""
        return cast(models.OutcomeReportOutput, self.call("outcome_report", **fields))

    def playbook_preview(self, **fields: Unpack[models.PlaybookPreviewInput]) -> models.PlaybookPreviewOutput:
        """See what playbook_recall would answer, clause by clause, without recording a request or an exposure."""
        return cast(models.PlaybookPreviewOutput, self.call("playbook_preview", **fields))

    def playbook_recall(self, **fields: Unpack[models.PlaybookRecallInput]) -> models.PlaybookRecallOutput:
        """Get the lessons that apply here to a task or an error, and the reason why related ones don't."""
        return cast(models.PlaybookRecallOutput, self.call("playbook_recall", **fields))

    def playbook_save(self, **fields: Unpack[models.PlaybookSaveInput]) -> models.PlaybookSaveOutput:
        """Save a fix that worked (title, symptom, steps, preconditions) for a maintainer to review. Or pass id and outcome to report how a recalled playbook went."""
        return cast(models.PlaybookSaveOutput, self.call("playbook_save", **fields))

    def policy_set(self, **fields: Unpack[models.PolicySetInput]) -> models.PolicySetOutput:
        """Change the store's own policy, which callers can tighten but never loosen. The change is audited."""
        return cast(models.PolicySetOutput, self.call("policy_set", **fields))

    def precedent_enable(self, **fields: Unpack[models.PrecedentEnableInput]) -> models.PrecedentEnableOutput:
        """Turn precedents on or off for a project. Until then they are on under solo policy, and off under team."""
        return cast(models.PrecedentEnableOutput, self.call("precedent_enable", **fields))

    def precedent_list(self, **fields: Unpack[models.PrecedentListInput]) -> models.PrecedentListOutput:
        """List a project's failures and what ended each, the newest first, and whether agents are offered them."""
        return cast(models.PrecedentListOutput, self.call("precedent_list", **fields))

    def precedent_propose(self, **fields: Unpack[models.PrecedentProposeInput]) -> models.PrecedentProposeOutput:
        """Make a precedent a lesson, which waits for approval. This is how one that is held can reach an agent."""
        return cast(models.PrecedentProposeOutput, self.call("precedent_propose", **fields))

    def precedent_withdraw(self, **fields: Unpack[models.PrecedentWithdrawInput]) -> models.PrecedentWithdrawOutput:
        """Stop offering one precedent, or all that a project has so far. Other sessions' copies of its fix stop too."""
        return cast(models.PrecedentWithdrawOutput, self.call("precedent_withdraw", **fields))

    def project_list(self, **fields: Unpack[models.ProjectListInput]) -> models.ProjectListOutput:
        """List the projects in the store, with the other names that reach each one."""
        return cast(models.ProjectListOutput, self.call("project_list", **fields))

    def project_merge(self, **fields: Unpack[models.ProjectMergeInput]) -> models.ProjectMergeOutput:
        """Join two projects that are really one. It can't be undone, and only previews unless dry_run is false."""
        return cast(models.ProjectMergeOutput, self.call("project_merge", **fields))

    def project_overview(self, **fields: Unpack[models.ProjectOverviewInput]) -> models.ProjectOverviewOutput:
        """Count what keeps going wrong in a project and the calls that it cost, what agents were offered and how that went, and what has no answer yet."""
        return cast(models.ProjectOverviewOutput, self.call("project_overview", **fields))

    def prune(self, **fields: Unpack[models.PruneInput]) -> models.PruneOutput:
        """Drop the output of old tool calls that no lesson, precedent or summary cites, and return the space. The calls stay."""
        return cast(models.PruneOutput, self.call("prune", **fields))

    def recall(self, **fields: Unpack[models.RecallInput]) -> models.RecallOutput:
        """Find what was said, done or learned, best match first."""
        return cast(models.RecallOutput, self.call("recall", **fields))

    def reflection_prepare(self, **fields: Unpack[models.ReflectionPrepareInput]) -> models.ReflectionPrepareOutput:
        """Get a digest of what is new in recorded sessions, with instructions for drafting lessons from it. Answer it through reflection_submit."""
        return cast(models.ReflectionPrepareOutput, self.call("reflection_prepare", **fields))

    def reflection_run(self, **fields: Unpack[models.ReflectionRunInput]) -> models.ReflectionRunOutput:
        """Have the configured model answer the digests that are due. What passes the checks waits for review."""
        return cast(models.ReflectionRunOutput, self.call("reflection_run", **fields))

    def reflection_submit(self, **fields: Unpack[models.ReflectionSubmitInput]) -> models.ReflectionSubmitOutput:
        """Hand in a model's reply to a digest. Code checks each draft, and what passes waits for a maintainer."""
        return cast(models.ReflectionSubmitOutput, self.call("reflection_submit", **fields))

    def retain(self, **fields: Unpack[models.RetainInput]) -> models.RetainOutput:
        """Keep a text or messages word for word, and draw facts from them. It only ever adds."""
        return cast(models.RetainOutput, self.call("retain", **fields))

    def retract(self, **fields: Unpack[models.RetractInput]) -> models.RetractOutput:
        """Hide a memory or a session for good, with what was drawn from it, and flag the lessons that rest on it."""
        return cast(models.RetractOutput, self.call("retract", **fields))

    def review_queue(self, **fields: Unpack[models.ReviewQueueInput]) -> models.ReviewQueueOutput:
        """List what waits for a maintainer: candidates, with near-duplicates grouped and the most pressing first."""
        return cast(models.ReviewQueueOutput, self.call("review_queue", **fields))

    def session_list(self, **fields: Unpack[models.SessionListInput]) -> models.SessionListOutput:
        """List sessions a page at a time, the last written to first, with the state of their summaries."""
        return cast(models.SessionListOutput, self.call("session_list", **fields))

    def session_summarize(self, **fields: Unpack[models.SessionSummarizeInput]) -> models.SessionSummarizeOutput:
        """Summarise a session's goal, constraints, decisions, open items, artefacts, failures and preferences, with quotes."""
        return cast(models.SessionSummarizeOutput, self.call("session_summarize", **fields))

    def summary_get(self, **fields: Unpack[models.SummaryGetInput]) -> models.SummaryGetOutput:
        """Read a session's summary as it was last written, or an earlier version."""
        return cast(models.SummaryGetOutput, self.call("summary_get", **fields))

    def summary_restore(self, **fields: Unpack[models.SummaryRestoreInput]) -> models.SummaryRestoreOutput:
        """Bring back an earlier version of a session's summary, as a new version."""
        return cast(models.SummaryRestoreOutput, self.call("summary_restore", **fields))

    def trajectory_record(self, **fields: Unpack[models.TrajectoryRecordInput]) -> models.TrajectoryRecordOutput:
        """Record a task's tool calls and outcome, failures included, so that lessons can be learned from them."""
        return cast(models.TrajectoryRecordOutput, self.call("trajectory_record", **fields))

    def transcript_import(self, **fields: Unpack[models.TranscriptImportInput]) -> models.TranscriptImportOutput:
        """Import agent transcripts, in formats detected by content. Only what is new is added."""
        return cast(models.TranscriptImportOutput, self.call("transcript_import", **fields))

    def user_profile(self, **fields: Unpack[models.UserProfileInput]) -> models.UserProfileOutput:
        """Read what is true of a user now, in their own dated words, the newest first."""
        return cast(models.UserProfileOutput, self.call("user_profile", **fields))

    def whoami(self, **fields: Unpack[models.WhoamiInput]) -> models.WhoamiOutput:
        """Say who the caller is, what it may do, and which policy holds."""
        return cast(models.WhoamiOutput, self.call("whoami", **fields))


class AsyncOperations(ABC):
    @abstractmethod
    async def call(self, operation: str, /, **fields: Any) -> Any: ...

    async def action_check(self, **fields: Unpack[models.ActionCheckInput]) -> models.ActionCheckOutput:
        """Check a tool call that is about to run against the lessons that apply here."""
        return cast(models.ActionCheckOutput, await self.call("action_check", **fields))

    async def add_memory(self, **fields: Unpack[models.AddMemoryInput]) -> models.AddMemoryOutput:
        """Keep a text or messages, with mem0's arguments and result. It only ever adds."""
        return cast(models.AddMemoryOutput, await self.call("add_memory", **fields))

    async def advise(self, **fields: Unpack[models.AdviseInput]) -> models.AdviseOutput:
        """Get what a hook would tell an agent at this moment of its session: at its start, for a prompt, or before or after a tool call."""
        return cast(models.AdviseOutput, await self.call("advise", **fields))

    async def audit_log(self, **fields: Unpack[models.AuditLogInput]) -> models.AuditLogOutput:
        """List the steps taken at the gate, oldest first, and check that nobody has edited the log."""
        return cast(models.AuditLogOutput, await self.call("audit_log", **fields))

    async def briefing(self, **fields: Unpack[models.BriefingInput]) -> models.BriefingOutput:
        """Get the rules, open items and lessons to start work with, whole and within a budget of tokens."""
        return cast(models.BriefingOutput, await self.call("briefing", **fields))

    async def code_archaeology(self, **fields: Unpack[models.CodeArchaeologyInput]) -> models.CodeArchaeologyOutput:
        """Before changing a file or symbol, see why it is as it is: intents, constraints, rejected approaches, reverts."""
        return cast(models.CodeArchaeologyOutput, await self.call("code_archaeology", **fields))

    async def code_change_record(self, **fields: Unpack[models.CodeChangeRecordInput]) -> models.CodeChangeRecordOutput:
        """Record why you changed some code, what must stay true, and what you tried and rejected."""
        return cast(models.CodeChangeRecordOutput, await self.call("code_change_record", **fields))

    async def conflict_apply(self, **fields: Unpack[models.ConflictApplyInput]) -> models.ConflictApplyOutput:
        """Apply the plan that conflict_list shows. What needs a decision stays flagged, and nothing is deleted."""
        return cast(models.ConflictApplyOutput, await self.call("conflict_apply", **fields))

    async def conflict_list(self, **fields: Unpack[models.ConflictListInput]) -> models.ConflictListOutput:
        """List the unsettled conflicts among recorded facts a page at a time, those that need a decision first."""
        return cast(models.ConflictListOutput, await self.call("conflict_list", **fields))

    async def conflict_resolve(self, **fields: Unpack[models.ConflictResolveInput]) -> models.ConflictResolveOutput:
        """Weigh a new statement against what is stored, or audit the store for conflicts. A dry run by default."""
        return cast(models.ConflictResolveOutput, await self.call("conflict_resolve", **fields))

    async def conflict_settle(self, **fields: Unpack[models.ConflictSettleInput]) -> models.ConflictSettleOutput:
        """Decide a conflict that was flagged for review."""
        return cast(models.ConflictSettleOutput, await self.call("conflict_settle", **fields))

    async def conflict_undo(self, **fields: Unpack[models.ConflictUndoInput]) -> models.ConflictUndoOutput:
        """Take back an update, so that the statement which it made outdated is current again."""
        return cast(models.ConflictUndoOutput, await self.call("conflict_undo", **fields))

    async def decision_take(self, **fields: Unpack[models.DecisionTakeInput]) -> models.DecisionTakeOutput:
        """Take several steps on lessons, conflicts and open items as one decision: all of them happen, or none does."""
        return cast(models.DecisionTakeOutput, await self.call("decision_take", **fields))

    async def decision_undo(self, **fields: Unpack[models.DecisionUndoInput]) -> models.DecisionUndoOutput:
        """Take back your latest decision, or the one named: an approval, rejection, promotion, rollback, settling or closing."""
        return cast(models.DecisionUndoOutput, await self.call("decision_undo", **fields))

    async def diagnose(self, **fields: Unpack[models.DiagnoseInput]) -> models.DiagnoseOutput:
        """Say which layer is at fault when something that should have come back did not, and what to do."""
        return cast(models.DiagnoseOutput, await self.call("diagnose", **fields))

    async def environment_detect(self, **fields: Unpack[models.EnvironmentDetectInput]) -> models.EnvironmentDetectOutput:
        """Show a folder's project and the facts that lessons' conditions are checked against there."""
        return cast(models.EnvironmentDetectOutput, await self.call("environment_detect", **fields))

    async def extraction_retry(self, **fields: Unpack[models.ExtractionRetryInput]) -> models.ExtractionRetryOutput:
        """Ask the model again about writes whose extraction failed or is queued. No fact is stored twice."""
        return cast(models.ExtractionRetryOutput, await self.call("extraction_retry", **fields))

    async def extraction_status(self, **fields: Unpack[models.ExtractionStatusInput]) -> models.ExtractionStatusOutput:
        """Count the writes whose extraction is queued or failed, and the model's tokens spent today."""
        return cast(models.ExtractionStatusOutput, await self.call("extraction_status", **fields))

    async def extractor_approve(self, **fields: Unpack[models.ExtractorApproveInput]) -> models.ExtractorApproveOutput:
        """Let an extractor that passed evaluation take a share of writes, as a canary."""
        return cast(models.ExtractorApproveOutput, await self.call("extractor_approve", **fields))

    async def extractor_evaluate(self, **fields: Unpack[models.ExtractorEvaluateInput]) -> models.ExtractorEvaluateOutput:
        """Run the configured model over a fixed set of texts, which it must pass before it can be approved."""
        return cast(models.ExtractorEvaluateOutput, await self.call("extractor_evaluate", **fields))

    async def extractor_list(self, **fields: Unpack[models.ExtractorListInput]) -> models.ExtractorListOutput:
        """List each model and prompt that has extracted facts or is waiting to, with its standing at the gate."""
        return cast(models.ExtractorListOutput, await self.call("extractor_list", **fields))

    async def extractor_promote(self, **fields: Unpack[models.ExtractorPromoteInput]) -> models.ExtractorPromoteOutput:
        """Let a canary extractor take every write, in place of the active one."""
        return cast(models.ExtractorPromoteOutput, await self.call("extractor_promote", **fields))

    async def extractor_rollback(self, **fields: Unpack[models.ExtractorRollbackInput]) -> models.ExtractorRollbackOutput:
        """Withdraw every fact of one extractor version, and queue its writes again. The texts stay."""
        return cast(models.ExtractorRollbackOutput, await self.call("extractor_rollback", **fields))

    async def fact_history(self, **fields: Unpack[models.FactHistoryInput]) -> models.FactHistoryOutput:
        """List what was said about a thing over time, oldest first, and what is outdated."""
        return cast(models.FactHistoryOutput, await self.call("fact_history", **fields))

    async def forget(self, **fields: Unpack[models.ForgetInput]) -> models.ForgetOutput:
        """Erase a memory, user, session or project and all that was derived from it. It only previews unless dry_run is false."""
        return cast(models.ForgetOutput, await self.call("forget", **fields))

    async def health_report(self, **fields: Unpack[models.HealthReportInput]) -> models.HealthReportOutput:
        """Find dogma, lessons that no longer cover their evidence, and lessons that are decaying or stale."""
        return cast(models.HealthReportOutput, await self.call("health_report", **fields))

    async def job_report(self, **fields: Unpack[models.JobReportInput]) -> models.JobReportOutput:
        """Give a job's verdict to the lessons that a session saw, but for those that it was seen to ignore."""
        return cast(models.JobReportOutput, await self.call("job_report", **fields))

    async def know_how_list(self, **fields: Unpack[models.KnowHowListInput]) -> models.KnowHowListOutput:
        """List the commands that keep building, testing and checking a project."""
        return cast(models.KnowHowListOutput, await self.call("know_how_list", **fields))

    async def know_how_withdraw(self, **fields: Unpack[models.KnowHowWithdrawInput]) -> models.KnowHowWithdrawOutput:
        """Keep a command out of a project's briefings, however often it works."""
        return cast(models.KnowHowWithdrawOutput, await self.call("know_how_withdraw", **fields))

    async def learner_rollback(self, **fields: Unpack[models.LearnerRollbackInput]) -> models.LearnerRollbackOutput:
        """Withdraw every lesson, draft and fact of one learner version. health_report lists the versions."""
        return cast(models.LearnerRollbackOutput, await self.call("learner_rollback", **fields))

    async def lesson_approve(self, **fields: Unpack[models.LessonApproveInput]) -> models.LessonApproveOutput:
        """Let a candidate into its canary, where agents are offered it on trial."""
        return cast(models.LessonApproveOutput, await self.call("lesson_approve", **fields))

    async def lesson_check(self, **fields: Unpack[models.LessonCheckInput]) -> models.LessonCheckOutput:
        """Say of each released lesson whether its conditions still hold in a checkout. It changes nothing."""
        return cast(models.LessonCheckOutput, await self.call("lesson_check", **fields))

    async def lesson_confirm(self, **fields: Unpack[models.LessonConfirmInput]) -> models.LessonConfirmOutput:
        """Say that a released lesson still holds, which takes it off the list for a re-check."""
        return cast(models.LessonConfirmOutput, await self.call("lesson_confirm", **fields))

    async def lesson_edit(self, **fields: Unpack[models.LessonEditInput]) -> models.LessonEditOutput:
        """Change some of a lesson's fields, starting from its newest version. The result is checked, and waits as a new candidate."""
        return cast(models.LessonEditOutput, await self.call("lesson_edit", **fields))

    async def lesson_effects(self, **fields: Unpack[models.LessonEffectsInput]) -> models.LessonEffectsOutput:
        """For each learned lesson in use, count the sessions that hit its error before its release and since."""
        return cast(models.LessonEffectsOutput, await self.call("lesson_effects", **fields))

    async def lesson_enforce(self, **fields: Unpack[models.LessonEnforceInput]) -> models.LessonEnforceOutput:
        """Have hooks deny the calls that this version of a lesson speaks against. A new version only cautions again."""
        return cast(models.LessonEnforceOutput, await self.call("lesson_enforce", **fields))

    async def lesson_evaluate(self, **fields: Unpack[models.LessonEvaluateInput]) -> models.LessonEvaluateOutput:
        """Judge a lesson on a frozen set of cases. The same lesson, dataset and judge give the same report."""
        return cast(models.LessonEvaluateOutput, await self.call("lesson_evaluate", **fields))

    async def lesson_export(self, **fields: Unpack[models.LessonExportInput]) -> models.LessonExportOutput:
        """Give the lessons in use that a maintainer approved, with their conditions, as lesson_import takes them."""
        return cast(models.LessonExportOutput, await self.call("lesson_export", **fields))

    async def lesson_get(self, **fields: Unpack[models.LessonGetInput]) -> models.LessonGetOutput:
        """Read a lesson's newest version, or the one named, with its evidence, checks and next step, and the version that agents get in its place."""
        return cast(models.LessonGetOutput, await self.call("lesson_get", **fields))

    async def lesson_history(self, **fields: Unpack[models.LessonHistoryInput]) -> models.LessonHistoryOutput:
        """List a lesson's versions, and the latest sessions that it reached with how each went."""
        return cast(models.LessonHistoryOutput, await self.call("lesson_history", **fields))

    async def lesson_import(self, **fields: Unpack[models.LessonImportInput]) -> models.LessonImportOutput:
        """Propose many lessons from elsewhere, as candidates of one project. Repeats add nothing."""
        return cast(models.LessonImportOutput, await self.call("lesson_import", **fields))

    async def lesson_list(self, **fields: Unpack[models.LessonListInput]) -> models.LessonListOutput:
        """List a project's lessons and the shared ones, oldest first. With no project, list them all."""
        return cast(models.LessonListOutput, await self.call("lesson_list", **fields))

    async def lesson_pin(self, **fields: Unpack[models.LessonPinInput]) -> models.LessonPinOutput:
        """Put a lesson first in every briefing where its conditions hold."""
        return cast(models.LessonPinOutput, await self.call("lesson_pin", **fields))

    async def lesson_promote(self, **fields: Unpack[models.LessonPromoteInput]) -> models.LessonPromoteOutput:
        """Make a canary active without waiting for its outcomes to prove it."""
        return cast(models.LessonPromoteOutput, await self.call("lesson_promote", **fields))

    async def lesson_propose(self, **fields: Unpack[models.LessonProposeInput]) -> models.LessonProposeOutput:
        """Propose a lesson of any kind. It is checked, and waits for a maintainer before any agent sees it."""
        return cast(models.LessonProposeOutput, await self.call("lesson_propose", **fields))

    async def lesson_reject(self, **fields: Unpack[models.LessonRejectInput]) -> models.LessonRejectOutput:
        """Turn a candidate down. It isn't proposed again without new evidence."""
        return cast(models.LessonRejectOutput, await self.call("lesson_reject", **fields))

    async def lesson_restore(self, **fields: Unpack[models.LessonRestoreInput]) -> models.LessonRestoreOutput:
        """Give a rolled-back, demoted or expired lesson a new canary, with its counters reset."""
        return cast(models.LessonRestoreOutput, await self.call("lesson_restore", **fields))

    async def lesson_rollback(self, **fields: Unpack[models.LessonRollbackInput]) -> models.LessonRollbackOutput:
        """Take a released version out of use, bring back the one before it, and list the sessions that saw it."""
        return cast(models.LessonRollbackOutput, await self.call("lesson_rollback", **fields))

    async def lesson_share(self, **fields: Unpack[models.LessonShareInput]) -> models.LessonShareOutput:
        """Propose a project's lesson for every project. Only its conditions will limit it, and it waits for approval."""
        return cast(models.LessonShareOutput, await self.call("lesson_share", **fields))

    async def memory_consolidate(self, **fields: Unpack[models.MemoryConsolidateInput]) -> models.MemoryConsolidateOutput:
        """Learn lessons from what recurs in recorded sessions, and send them to the gate. Safe to repeat."""
        return cast(models.MemoryConsolidateOutput, await self.call("memory_consolidate", **fields))

    async def memory_embed(self, **fields: Unpack[models.MemoryEmbedInput]) -> models.MemoryEmbedOutput:
        """Embed the memories that have no vector of the current embedder. An interrupted run resumes."""
        return cast(models.MemoryEmbedOutput, await self.call("memory_embed", **fields))

    async def memory_get(self, **fields: Unpack[models.MemoryGetInput]) -> models.MemoryGetOutput:
        """Read one memory in full, with the ids of what it came from and of what was derived from it."""
        return cast(models.MemoryGetOutput, await self.call("memory_get", **fields))

    async def memory_import(self, **fields: Unpack[models.MemoryImportInput]) -> models.MemoryImportOutput:
        """Keep many memories from another tool, with their dates and owners. Repeats add nothing."""
        return cast(models.MemoryImportOutput, await self.call("memory_import", **fields))

    async def memory_list(self, **fields: Unpack[models.MemoryListInput]) -> models.MemoryListOutput:
        """List memories a page at a time, the last written first."""
        return cast(models.MemoryListOutput, await self.call("memory_list", **fields))

    async def memory_revise(self, **fields: Unpack[models.MemoryReviseInput]) -> models.MemoryReviseOutput:
        """Correct a memory by adding a version that is recalled in its place. Earlier versions are kept."""
        return cast(models.MemoryReviseOutput, await self.call("memory_revise", **fields))

    async def memory_versions(self, **fields: Unpack[models.MemoryVersionsInput]) -> models.MemoryVersionsOutput:
        """List every version of a memory, oldest first. Once it is retracted, their words are left out."""
        return cast(models.MemoryVersionsOutput, await self.call("memory_versions", **fields))

    async def model_spend(self, **fields: Unpack[models.ModelSpendInput]) -> models.ModelSpendOutput:
        """Count the model's tokens and calls on each of the last days, for the whole store."""
        return cast(models.ModelSpendOutput, await self.call("model_spend", **fields))

    async def open_item_close(self, **fields: Unpack[models.OpenItemCloseInput]) -> models.OpenItemCloseOutput:
        """Close an open item. Only decision_undo opens it again."""
        return cast(models.OpenItemCloseOutput, await self.call("open_item_close", **fields))

    async def open_item_list(self, **fields: Unpack[models.OpenItemListInput]) -> models.OpenItemListOutput:
        """List what summarised sessions left unfinished, newest first."""
        return cast(models.OpenItemListOutput, await self.call("open_item_list", **fields))

    async def outcome_report(self, **fields: Unpack[models.OutcomeReportInput]) -> models.OutcomeReportOutput:
        """Say how a task ended, by the receipt that playbook_recall gave or by its session. Report also when no lesson applied."""
        return cast(models.OutcomeReportOutput, await self.call("outcome_report", **fields))

    async def playbook_preview(self, **fields: Unpack[models.PlaybookPreviewInput]) -> models.PlaybookPreviewOutput:
        """See what playbook_recall would answer, clause by clause, without recording a request or an exposure."""
        return cast(models.PlaybookPreviewOutput, await self.call("playbook_preview", **fields))

    async def playbook_recall(self, **fields: Unpack[models.PlaybookRecallInput]) -> models.PlaybookRecallOutput:
        """Get the lessons that apply here to a task or an error, and the reason why related ones don't."""
        return cast(models.PlaybookRecallOutput, await self.call("playbook_recall", **fields))

    async def playbook_save(self, **fields: Unpack[models.PlaybookSaveInput]) -> models.PlaybookSaveOutput:
        """Save a fix that worked (title, symptom, steps, preconditions) for a maintainer to review. Or pass id and outcome to report how a recalled playbook went."""
        return cast(models.PlaybookSaveOutput, await self.call("playbook_save", **fields))

    async def policy_set(self, **fields: Unpack[models.PolicySetInput]) -> models.PolicySetOutput:
        """Change the store's own policy, which callers can tighten but never loosen. The change is audited."""
        return cast(models.PolicySetOutput, await self.call("policy_set", **fields))

    async def precedent_enable(self, **fields: Unpack[models.PrecedentEnableInput]) -> models.PrecedentEnableOutput:
        """Turn precedents on or off for a project. Until then they are on under solo policy, and off under team."""
        return cast(models.PrecedentEnableOutput, await self.call("precedent_enable", **fields))

    async def precedent_list(self, **fields: Unpack[models.PrecedentListInput]) -> models.PrecedentListOutput:
        """List a project's failures and what ended each, the newest first, and whether agents are offered them."""
        return cast(models.PrecedentListOutput, await self.call("precedent_list", **fields))

    async def precedent_propose(self, **fields: Unpack[models.PrecedentProposeInput]) -> models.PrecedentProposeOutput:
        """Make a precedent a lesson, which waits for approval. This is how one that is held can reach an agent."""
        return cast(models.PrecedentProposeOutput, await self.call("precedent_propose", **fields))

    async def precedent_withdraw(self, **fields: Unpack[models.PrecedentWithdrawInput]) -> models.PrecedentWithdrawOutput:
        """Stop offering one precedent, or all that a project has so far. Other sessions' copies of its fix stop too."""
        return cast(models.PrecedentWithdrawOutput, await self.call("precedent_withdraw", **fields))

    async def project_list(self, **fields: Unpack[models.ProjectListInput]) -> models.ProjectListOutput:
        """List the projects in the store, with the other names that reach each one."""
        return cast(models.ProjectListOutput, await self.call("project_list", **fields))

    async def project_merge(self, **fields: Unpack[models.ProjectMergeInput]) -> models.ProjectMergeOutput:
        """Join two projects that are really one. It can't be undone, and only previews unless dry_run is false."""
        return cast(models.ProjectMergeOutput, await self.call("project_merge", **fields))

    async def project_overview(self, **fields: Unpack[models.ProjectOverviewInput]) -> models.ProjectOverviewOutput:
        """Count what keeps going wrong in a project and the calls that it cost, what agents were offered and how that went, and what has no answer yet."""
        return cast(models.ProjectOverviewOutput, await self.call("project_overview", **fields))

    async def prune(self, **fields: Unpack[models.PruneInput]) -> models.PruneOutput:
        """Drop the output of old tool calls that no lesson, precedent or summary cites, and return the space. The calls stay."""
        return cast(models.PruneOutput, await self.call("prune", **fields))

    async def recall(self, **fields: Unpack[models.RecallInput]) -> models.RecallOutput:
        """Find what was said, done or learned, best match first."""
        return cast(models.RecallOutput, await self.call("recall", **fields))

    async def reflection_prepare(self, **fields: Unpack[models.ReflectionPrepareInput]) -> models.ReflectionPrepareOutput:
        """Get a digest of what is new in recorded sessions, with instructions for drafting lessons from it. Answer it through reflection_submit."""
        return cast(models.ReflectionPrepareOutput, await self.call("reflection_prepare", **fields))

    async def reflection_run(self, **fields: Unpack[models.ReflectionRunInput]) -> models.ReflectionRunOutput:
        """Have the configured model answer the digests that are due. What passes the checks waits for review."""
        return cast(models.ReflectionRunOutput, await self.call("reflection_run", **fields))

    async def reflection_submit(self, **fields: Unpack[models.ReflectionSubmitInput]) -> models.ReflectionSubmitOutput:
        """Hand in a model's reply to a digest. Code checks each draft, and what passes waits for a maintainer."""
        return cast(models.ReflectionSubmitOutput, await self.call("reflection_submit", **fields))

    async def retain(self, **fields: Unpack[models.RetainInput]) -> models.RetainOutput:
        """Keep a text or messages word for word, and draw facts from them. It only ever adds."""
        return cast(models.RetainOutput, await self.call("retain", **fields))

    async def retract(self, **fields: Unpack[models.RetractInput]) -> models.RetractOutput:
        """Hide a memory or a session for good, with what was drawn from it, and flag the lessons that rest on it."""
        return cast(models.RetractOutput, await self.call("retract", **fields))

    async def review_queue(self, **fields: Unpack[models.ReviewQueueInput]) -> models.ReviewQueueOutput:
        """List what waits for a maintainer: candidates, with near-duplicates grouped and the most pressing first."""
        return cast(models.ReviewQueueOutput, await self.call("review_queue", **fields))

    async def session_list(self, **fields: Unpack[models.SessionListInput]) -> models.SessionListOutput:
        """List sessions a page at a time, the last written to first, with the state of their summaries."""
        return cast(models.SessionListOutput, await self.call("session_list", **fields))

    async def session_summarize(self, **fields: Unpack[models.SessionSummarizeInput]) -> models.SessionSummarizeOutput:
        """Summarise a session's goal, constraints, decisions, open items, artefacts, failures and preferences, with quotes."""
        return cast(models.SessionSummarizeOutput, await self.call("session_summarize", **fields))

    async def summary_get(self, **fields: Unpack[models.SummaryGetInput]) -> models.SummaryGetOutput:
        """Read a session's summary as it was last written, or an earlier version."""
        return cast(models.SummaryGetOutput, await self.call("summary_get", **fields))

    async def summary_restore(self, **fields: Unpack[models.SummaryRestoreInput]) -> models.SummaryRestoreOutput:
        """Bring back an earlier version of a session's summary, as a new version."""
        return cast(models.SummaryRestoreOutput, await self.call("summary_restore", **fields))

    async def trajectory_record(self, **fields: Unpack[models.TrajectoryRecordInput]) -> models.TrajectoryRecordOutput:
        """Record a task's tool calls and outcome, failures included, so that lessons can be learned from them."""
        return cast(models.TrajectoryRecordOutput, await self.call("trajectory_record", **fields))

    async def transcript_import(self, **fields: Unpack[models.TranscriptImportInput]) -> models.TranscriptImportOutput:
        """Import agent transcripts, in formats detected by content. Only what is new is added."""
        return cast(models.TranscriptImportOutput, await self.call("transcript_import", **fields))

    async def user_profile(self, **fields: Unpack[models.UserProfileInput]) -> models.UserProfileOutput:
        """Read what is true of a user now, in their own dated words, the newest first."""
        return cast(models.UserProfileOutput, await self.call("user_profile", **fields))

    async def whoami(self, **fields: Unpack[models.WhoamiInput]) -> models.WhoamiOutput:
        """Say who the caller is, what it may do, and which policy holds."""
        return cast(models.WhoamiOutput, await self.call("whoami", **fields))
