"""Written from the OpenAPI document by `npm run generate`."""

from typing import Any, Literal

from typing_extensions import NotRequired, TypedDict


class Fact(TypedDict):
    entity: str
    """What it is about, such as api"""
    predicate: str
    """Such as port"""
    value: str | float | bool
    qualifier: NotRequired[str | None]
    """Where it holds, such as staging"""
    negated: NotRequired[bool]


class MessageContentItem(TypedDict):
    type: NotRequired[str]


class Message(TypedDict):
    role: str
    """user, assistant, tool or system"""
    content: str | list[str | MessageContentItem] | None
    name: NotRequired[str | None]
    """The speaker"""
    metadata: NotRequired[dict[str, Any] | None]
    observation_date: NotRequired[str | float]
    tool_calls: NotRequired[list[Any] | None]
    tool_call_id: NotRequired[str | None]


class Step(TypedDict):
    tool: str
    """\"shell" for a command"""
    input: NotRequired[Any]
    """For a command, { command }"""
    output: NotRequired[Any]
    ok: bool
    exit_code: NotRequired[int]
    aborted: NotRequired[bool]
    """Refused or interrupted"""


class PreconditionsInput(TypedDict):
    must: list[str] | str
    """All must be true. KEY = VALUE | KEY in (VALUE, …) | KEY matches SEMVER_RANGE | KEY (<|<=|>|>=) NUMBER | KEY exists"""
    must_not: list[str] | str
    """All must be false. May be []"""
    typical_env: dict[str, str | float | bool | list[str | float | bool] | None] | str
    """Where it was learned: facts, or a sentence"""


class Warning(TypedDict):
    code: str
    message: str


class Error(TypedDict):
    code: str
    message: str
    hint: str


class Failure(TypedDict):
    error: Error


class Memory(TypedDict):
    id: str
    kind: Literal["episode", "fact", "open_item", "summary"]
    text: str
    observation_date: str
    """When it happened or was said"""
    observation_date_assumed: bool
    recorded_at: str
    """When it was written to the store"""
    origin: Literal["person", "tool", "model", "rule"]
    role: str | None
    """The message's role, such as user, assistant or tool"""
    speaker: str | None
    """The name of whoever said it"""
    source: str | None
    metadata: dict[str, Any]
    outdated: bool
    """Newer statements have replaced all that it says"""
    outdated_parts: NotRequired[list[str]]
    """The clauses that were replaced, where the rest holds"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None


class ScoreExplanation(TypedDict):
    matched: list[str]
    """The query's terms and dates that it has"""
    words: float
    """The share of the query that those come to"""
    context: float
    """Added by the turns around it"""
    conversation: float
    """Added by its whole conversation"""
    meaning: float
    """Added by the embedder"""
    factors: dict[str, float]
    reranker: NotRequired[float]


class RecalledMemory(TypedDict):
    id: str
    kind: Literal["episode", "fact", "open_item", "summary"]
    text: str
    observation_date: str
    """When it happened or was said"""
    observation_date_assumed: bool
    recorded_at: str
    """When it was written to the store"""
    origin: Literal["person", "tool", "model", "rule"]
    role: str | None
    """The message's role, such as user, assistant or tool"""
    speaker: str | None
    """The name of whoever said it"""
    source: str | None
    metadata: dict[str, Any]
    outdated: bool
    """Newer statements have replaced all that it says"""
    outdated_parts: NotRequired[list[str]]
    """The clauses that were replaced, where the rest holds"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None
    age_days: float
    """Whole days since it was observed"""
    score: float
    explanation: NotRequired[ScoreExplanation]


class Finding(TypedDict):
    code: str
    message: str
    quote: NotRequired[str]
    """The text that the finding is about, with secrets masked"""


class Preconditions(TypedDict):
    must: list[str]
    must_not: list[str]
    typical_env: dict[str, str | float | bool | list[str | float | bool] | None] | str


class Source(TypedDict):
    session_id: str
    memory_id: NotRequired[str]
    shows: NotRequired[Literal["failure", "fix", "success", "statement"]]
    quote: NotRequired[str]
    """A substring of that memory's text"""


class Check(TypedDict):
    verdict: Literal["passed", "failed", "insufficient"]
    findings: list[Finding]


class LessonLearner(TypedDict):
    name: str
    version: str


class LessonStrategy(TypedDict):
    name: str


class LessonTriggerCallsItem(TypedDict):
    program: str
    has: list[str]
    lacks: list[str]


class LessonTriggerPrevents(TypedDict):
    files: list[str]
    """The kinds of file on whose first edit it is given, such as .go or test.go"""
    writes: NotRequired[str]
    """The word that an edit which follows it brings in"""
    saves: float
    """At least this many failed calls would not have happened with it"""


class LessonTrigger(TypedDict):
    calls: list[LessonTriggerCallsItem]
    """Calls that hardly ever work, and so draw a caution"""
    signatures: list[str]
    """Errors that it answers"""
    tasks: NotRequired[list[str]]
    """Tasks and approaches that it is about"""
    remedies: NotRequired[list[LessonTriggerCallsItem]]
    """Calls that follow its advice"""
    preparations: NotRequired[list[LessonTriggerCallsItem]]
    """Remedies after which its calls do work"""
    prevents: NotRequired[LessonTriggerPrevents]
    """Set on a convention, which is given before its errors and leaves answering them to precedents"""


class LessonChecks(TypedDict):
    security: Check
    evaluation: Check
    rollback: Check


class LessonBranch(TypedDict):
    name: str
    commit: str
    repository: str


class Lesson(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]


class ReviewCardSimilarItem(TypedDict):
    id: str
    version: float
    content_hash: str
    title: str
    text: str
    """What it says, cut short if it is long"""


class ReviewCardFailure(TypedDict):
    session_id: str | None
    text: str
    quotes: list[str]
    """The parts of the text that the lesson rests on"""


class ReviewCardQuotesItem(TypedDict):
    session_id: str | None
    text: str
    quotes: list[str]
    """The parts of the text that the lesson rests on"""
    memory_id: str
    speaker: str


class ReviewCardWouldFireExamplesItem(TypedDict):
    session_id: str | None
    text: str


class ReviewCardWouldFire(TypedDict):
    count: float
    of: float
    examples: list[ReviewCardWouldFireExamplesItem]


class ReviewCard(TypedDict):
    lesson: Lesson
    waits_because: str
    """Why it did not release itself"""
    approvable: bool
    recurrence: float
    """The sessions that show it, or the times that it was proposed"""
    risk: Literal["low", "medium", "high"]
    similar: list[ReviewCardSimilarItem]
    diff: str | None
    """From the version in use, or else the last one. null for a new lesson"""
    diff_from: float | None
    """The version that the diff starts from"""
    failure: ReviewCardFailure | None
    preparations: list[ReviewCardFailure]
    """The steps that came between, without which the fix fails"""
    fix: ReviewCardFailure | None
    quotes: list[ReviewCardQuotesItem]
    """What a model's draft quotes, each within the words around it"""
    would_fire: ReviewCardWouldFire
    """Among its recorded cases and the latest requests for lessons"""


class PlanStep(TypedDict):
    kind: Literal["temporal_update", "preference_change", "scope_difference", "precision_difference", "logical_contradiction", "source_conflict"] | None
    """null when it conflicts with nothing"""
    action: Literal["ADD", "NOOP", "UPDATE", "KEEP_BOTH"]
    entity: str | None
    predicate: str | None
    memory_ids: list[str]
    """The older statement's episode and fact, then the newer's"""
    reason: str
    needs_review: bool


class OpenItemAnchorsItem(TypedDict):
    memory_id: str
    quote: str
    """A substring of that memory's text"""


class OpenItem(TypedDict):
    id: str
    text: str
    anchors: list[OpenItemAnchorsItem]
    status: Literal["open", "closed"]
    origin: Literal["person", "tool", "model", "rule"]
    observation_date: str
    closed_at: str | None
    closed_by: Literal["hand", "evidence"] | None
    evidence_id: str | None
    """The memory that closed it"""
    reason: str | None
    """Why it was closed by hand"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None


class SummaryGoalItem(TypedDict):
    text: str
    anchors: list[OpenItemAnchorsItem]


class SummaryOpenItemsItem(TypedDict):
    text: str
    anchors: list[OpenItemAnchorsItem]
    id: str


class Summary(TypedDict):
    goal: list[SummaryGoalItem]
    constraints: list[SummaryGoalItem]
    decisions: list[SummaryGoalItem]
    open_items: list[SummaryOpenItemsItem]
    artefacts: list[SummaryGoalItem]
    failures: list[SummaryGoalItem]
    preferences: list[SummaryGoalItem]


class AuditEvent(TypedDict):
    sequence: float
    at: str
    actor: str
    action: str
    subject_id: str
    """The id of the lesson, memory or setting that it is about"""
    payload: dict[str, Any] | None
    """null once erased"""
    hash: str


class ActionCheckInput(TypedDict):
    tool: str
    """\"shell" for a command"""
    input: Any
    """The call's input, such as { command }"""
    confirm: NotRequired[dict[str, bool]]
    """Answers to conditions written in prose"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class ActionCheckOutputCautionsItem(TypedDict):
    id: str
    title: str
    advice: str
    """Why, and what to do instead"""
    text: str
    """The whole lesson, in the words that a hook gives"""


class ActionCheckOutput(TypedDict):
    cautions: list[ActionCheckOutputCautionsItem]
    receipt: NotRequired[str]
    """For outcome_report, when a lesson was involved"""
    warnings: NotRequired[list[Warning]]


class AddMemoryInput(TypedDict):
    text: NotRequired[str | None]
    messages: NotRequired[list[Message] | Message | str | None]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str | None]
    agent_id: NotRequired[str | None]
    session_id: NotRequired[str]
    app_id: NotRequired[str | None]
    """The project"""
    run_id: NotRequired[str | None]
    """The session"""
    metadata: NotRequired[dict[str, Any] | None]
    infer: NotRequired[bool | None]
    """Draw facts from it"""
    observation_date: NotRequired[str | float | None]
    """When it happened or was said"""
    timestamp: NotRequired[str | float | None]
    """The same, under mem0's name"""
    idempotency_key: NotRequired[str]


class AddMemoryOutputResultsItem(TypedDict):
    id: str
    memory: str
    event: Literal["ADD"]


class AddMemoryOutput(TypedDict):
    results: list[AddMemoryOutputResultsItem]
    warnings: NotRequired[list[Warning]]


class AdviseInputListenerToldItem(TypedDict):
    occasion: Literal["briefing", "prompt", "caution", "denial", "failure", "repeat", "edit"]
    ids: list[str]


class AdviseInputListenerNotesItemForm1(TypedDict):
    type: Literal["said"]
    at: str
    text: str


class AdviseInputListenerNotesItemForm2(TypedDict):
    type: Literal["call"]
    at: str
    call: str
    error: str | None
    worked: list[str]


class AdviseInputListener(TypedDict):
    told: list[AdviseInputListenerToldItem]
    earlier: NotRequired[list[str]]
    cautioned: NotRequired[list[str]]
    notes: NotRequired[list[AdviseInputListenerNotesItemForm1 | AdviseInputListenerNotesItemForm2]]
    cautions_late: NotRequired[bool]
    unbriefed: NotRequired[bool]
    briefing_tokens: NotRequired[int]
    files: NotRequired[list[str]]


class AdviseInput(TypedDict):
    moment: Literal["start", "prompt", "before_call", "after_call"]
    prompt: NotRequired[str]
    """Required for a prompt"""
    tool: NotRequired[str]
    """Required for a call. "shell" for a command"""
    input: NotRequired[Any]
    """The call's input, such as { command }"""
    output: NotRequired[str]
    """What the call printed"""
    ok: NotRequired[bool]
    """Whether the call reported success. An error in its output still counts"""
    max_tokens: NotRequired[int]
    """The most that text may take. A denial is given whole"""
    dry_run: NotRequired[bool]
    """Record nothing"""
    holdout: NotRequired[bool]
    """False, in a dry run, answers as for a session that no trial keeps anything from"""
    listener: NotRequired[AdviseInputListener]
    """For Hardwon's own hooks and sessions, which keep track of what was said themselves"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: str
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class AdviseOutputItemsItem(TypedDict):
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch", "precedent", "know_how", "recap", "memory"]
    id: str
    sessions: list[str]
    """The sessions that it came from"""


class AdviseOutputBlockedByItem(TypedDict):
    id: str
    title: str
    part: Literal["must", "must_not"]
    condition: str
    actual: str | float | bool | list[str | float | bool] | None
    reason: Literal["unmet", "excluded", "unknown", "withheld"]


class AdviseOutputGuidanceItemItemsItem(TypedDict):
    kind: Literal["lesson", "open_item", "change", "know_how", "recap", "memory", "session", "precedent"]
    id: str
    version: NotRequired[int]


class AdviseOutputGuidanceItemOffersItem(TypedDict):
    lesson_id: str
    version: int
    release_id: str
    arm: Literal["shown", "held_out", "explored", "unoffered"]
    randomised: bool


class AdviseOutputGuidanceItem(TypedDict):
    occasion: Literal["briefing", "prompt", "caution", "denial", "failure", "repeat", "edit"]
    items: list[AdviseOutputGuidanceItemItemsItem]
    omitted: int
    offers: list[AdviseOutputGuidanceItemOffersItem]
    query: str
    blocked: list[str]
    held_out: NotRequired[list[str]]
    environment: dict[str, str | float | bool | list[str | float | bool] | None]
    text: str


class AdviseOutput(TypedDict):
    text: str
    """For the agent's context. Empty when there is nothing to say"""
    denied: bool
    """An enforced lesson forbids the call, so don't run it"""
    items: list[AdviseOutputItemsItem]
    blocked_by: list[AdviseOutputBlockedByItem]
    """One entry for each condition that blocks a lesson"""
    receipt: str | None
    """For outcome_report. null when there is nothing to report on"""
    guidance: NotRequired[list[AdviseOutputGuidanceItem]]
    """What a listener is to record"""
    warnings: NotRequired[list[Warning]]


class AuditLogInput(TypedDict):
    id: NotRequired[str]
    """Only events about this lesson or memory"""
    limit: NotRequired[int]
    """Only the newest so many"""
    before: NotRequired[int]
    """Only events before this sequence number"""


class AuditLogOutput(TypedDict):
    events: list[AuditEvent]
    intact: bool
    broken_at: NotRequired[float]
    """The first event that was changed or removed"""
    warnings: NotRequired[list[Warning]]


class BriefingInput(TypedDict):
    query: NotRequired[str]
    """A task. With it, only pinned lessons and those about it are given"""
    max_tokens: NotRequired[int]
    """The briefing's budget"""
    explain: NotRequired[bool]
    """Say why each of the others was left out"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class BriefingOutputIncludedItem(TypedDict):
    kind: Literal["lesson", "open_item", "change", "know_how", "recap", "memory", "session", "precedent"]
    id: str
    version: NotRequired[int]
    title: str
    pinned: bool


class BriefingOutputLeftOutItem(TypedDict):
    kind: Literal["lesson", "open_item", "change", "know_how", "recap", "memory", "session", "precedent"]
    id: str
    version: NotRequired[int]
    title: str
    reason: Literal["over_budget", "unrelated", "blocked"]
    detail: NotRequired[str]


class BriefingOutput(TypedDict):
    text: str
    """For the agent's context. Empty when there is nothing to say"""
    tokens: float
    included: list[BriefingOutputIncludedItem]
    omitted: float
    """How many were left out, for any reason"""
    left_out: NotRequired[list[BriefingOutputLeftOutItem]]
    warnings: NotRequired[list[Warning]]


class CodeArchaeologyInput(TypedDict):
    file: NotRequired[str]
    symbol: NotRequired[str]
    limit: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class CodeArchaeologyOutputChainItemRejectedItem(TypedDict):
    approach: str
    reason: str


class CodeArchaeologyOutputChainItem(TypedDict):
    id: str
    source: Literal["recorded", "git"]
    """git when nobody recorded it, and `intent` is only a commit message"""
    origin: Literal["person", "tool", "model", "rule"]
    observation_date: str
    files: list[str]
    symbols: list[str]
    intent: str
    constraints: list[str]
    impact: list[str]
    rejected: list[CodeArchaeologyOutputChainItemRejectedItem]
    commit: str | None
    reverts: str | None
    """The id of the change that it undoes"""
    reverted_by: str | None
    project: str | None


class CodeArchaeologyOutput(TypedDict):
    chain: list[CodeArchaeologyOutputChainItem]
    read_git: bool
    """Whether cwd is in a git repository, whose commits are then included"""
    omitted: float
    """Older changes beyond the limit. The other fields count them too"""
    last_intents: list[str]
    rolled_back: bool
    constraints: list[str]
    rejected: list[CodeArchaeologyOutputChainItemRejectedItem]
    warnings: NotRequired[list[Warning]]


class CodeChangeRecordInputRejectedItem(TypedDict):
    approach: str
    reason: str


class CodeChangeRecordInput(TypedDict):
    files: list[str]
    symbols: NotRequired[list[str]]
    intent: str
    constraints: NotRequired[list[str]]
    """What a later change must not break"""
    impact: NotRequired[list[str]]
    rejected: NotRequired[list[CodeChangeRecordInputRejectedItem]]
    commit: NotRequired[str]
    reverts: NotRequired[str]
    """The id of the change that this undoes"""
    observation_date: NotRequired[str]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class CodeChangeRecordOutput(TypedDict):
    id: str
    warnings: NotRequired[list[Warning]]


class ConflictApplyInput(TypedDict):
    audit: NotRequired[bool]
    """Apply the plan that conflict_list shows with audit"""
    plan_hash: NotRequired[str]
    """Refuse unless this is still conflict_list's plan_hash"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class ConflictApplyOutput(TypedDict):
    plan: list[PlanStep]
    """The steps that had not been applied before, or an audit's whole plan"""
    warnings: NotRequired[list[Warning]]


class ConflictListInput(TypedDict):
    limit: NotRequired[int]
    offset: NotRequired[int]
    audit: NotRequired[bool]
    """List conflict_resolve's audit instead, which also reads every message and may ask the model"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class ConflictListOutputPlanItemStatementsItem(TypedDict):
    id: str
    kind: Literal["episode", "fact", "open_item", "summary"]
    text: str
    observation_date: str
    """When it happened or was said"""
    project: str | None
    stated_by: Literal["person", "tool", "model", "rule"]


class ConflictListOutputPlanItem(TypedDict):
    kind: Literal["temporal_update", "preference_change", "scope_difference", "precision_difference", "logical_contradiction", "source_conflict"] | None
    """null when it conflicts with nothing"""
    action: Literal["ADD", "NOOP", "UPDATE", "KEEP_BOTH"]
    entity: str | None
    predicate: str | None
    memory_ids: list[str]
    """The older statement's episode and fact, then the newer's"""
    reason: str
    needs_review: bool
    statements: list[ConflictListOutputPlanItemStatementsItem]
    """Each side's fact, or its episode while it has none"""


class ConflictListOutput(TypedDict):
    plan: list[ConflictListOutputPlanItem]
    plan_hash: str
    """Stands for the steps, on every page, that need no decision"""
    total: float
    needs_review: float
    """How many of them need a decision"""
    facts: float
    """How many facts were compared"""
    warnings: NotRequired[list[Warning]]


class ConflictResolveInput(TypedDict):
    scope: NotRequired[Literal["new", "audit"]]
    """new is implied by text or fact"""
    text: NotRequired[str]
    """A new statement"""
    fact: NotRequired[Fact | str]
    observation_date: NotRequired[str | float | None]
    """When it was said"""
    source: NotRequired[str]
    """Where it comes from"""
    dry_run: NotRequired[bool]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class ConflictResolveOutput(TypedDict):
    dry_run: bool
    plan: list[PlanStep]
    facts: float
    """How many facts were compared"""
    unread: float
    """How many statements the rules could not read"""
    warnings: NotRequired[list[Warning]]


class ConflictSettleInput(TypedDict):
    id: str
    """The memory that is right"""
    keep_both: NotRequired[bool]
    """The other is right too"""


class ConflictSettleOutput(TypedDict):
    plan: list[PlanStep]
    warnings: NotRequired[list[Warning]]


class ConflictUndoInput(TypedDict):
    id: str
    """The memory on either side of the update"""


class ConflictUndoOutput(TypedDict):
    plan: list[PlanStep]
    warnings: NotRequired[list[Warning]]


class DecisionTakeInputActionsItemForm1(TypedDict):
    action: Literal["approve", "reject", "promote", "confirm", "rollback", "restore"]
    id: str
    """A lesson"""
    version: NotRequired[int]
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""
    force: NotRequired[bool]
    """As for lesson_promote"""
    override: NotRequired[bool]
    """As for lesson_approve"""


class DecisionTakeInputActionsItemForm2(TypedDict):
    action: Literal["settle"]
    id: str
    """The memory that is right"""
    against: NotRequired[list[str]]
    """Only its conflicts with these memories"""
    keep_both: NotRequired[bool]


class DecisionTakeInputActionsItemForm3(TypedDict):
    action: Literal["close"]
    id: str
    """An open item"""
    reason: NotRequired[str]
    """For the audit log"""


class DecisionTakeInput(TypedDict):
    actions: list[DecisionTakeInputActionsItemForm1 | DecisionTakeInputActionsItemForm2 | DecisionTakeInputActionsItemForm3]
    idempotency_key: NotRequired[str]
    """A repeat with this key returns the first decision"""
    project: NotRequired[str]
    """The project's name or git remote"""


class DecisionTakeOutput(TypedDict):
    decision_id: str | None
    """null if nothing changed"""
    lessons: list[Lesson]
    """The versions concerned, as they stand now"""
    items: list[str]
    """The ids of the open items concerned"""
    conflicts: list[str]
    """The ids of the memories whose conflicts are concerned"""
    warnings: NotRequired[list[Warning]]


class DecisionUndoInput(TypedDict):
    decision_id: NotRequired[str]
    """Default: your latest that isn't undone"""
    project: NotRequired[str]
    """The project's name or git remote"""


class DecisionUndoOutput(TypedDict):
    decision_id: str | None
    """null if nothing changed"""
    lessons: list[Lesson]
    """The versions concerned, as they stand now"""
    items: list[str]
    """The ids of the open items concerned"""
    conflicts: list[str]
    """The ids of the memories whose conflicts are concerned"""
    warnings: NotRequired[list[Warning]]


class DiagnoseInput(TypedDict):
    query: str
    expected: str
    """Text that should have come back"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class DiagnoseOutput(TypedDict):
    layer: Literal["storage", "reflection", "experience", "none"]
    reason: str
    next_step: str
    id: NotRequired[str]
    """The memory or lesson concerned"""
    warnings: NotRequired[list[Warning]]


class EnvironmentDetectInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""
    keys: NotRequired[list[str]]
    """More tool.NAME and file.PATH keys to look up"""


class EnvironmentDetectOutput(TypedDict):
    project: str | None
    environment: dict[str, str | float | bool | list[str | float | bool] | None]
    warnings: NotRequired[list[Warning]]


class ExtractionRetryInput(TypedDict):
    limit: NotRequired[int]
    """The most model calls to make"""
    force: NotRequired[bool]
    """Also those that have failed three times"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class ExtractionRetryOutput(TypedDict):
    done: float
    failed: float
    remaining: float
    """Writes that are still queued or failed"""
    facts: list[Memory]
    warnings: NotRequired[list[Warning]]


class ExtractionStatusInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class ExtractionStatusOutputReasonsItem(TypedDict):
    status: str
    reason: str
    count: float


class ExtractionStatusOutputSpend(TypedDict):
    day: str
    tokens: float
    calls: float
    cap: float | None


class ExtractionStatusOutput(TypedDict):
    model: str | None
    pending: float
    failed: float
    done: float
    reasons: list[ExtractionStatusOutputReasonsItem]
    spend: ExtractionStatusOutputSpend
    """Of the whole store, today in UTC"""
    warnings: NotRequired[list[Warning]]


class ExtractorApproveInput(TypedDict):
    version: str
    reason: NotRequired[str]
    share: NotRequired[float]
    """The share of writes that it takes"""


class ExtractorApproveOutputEvaluation(TypedDict):
    verdict: Literal["passed", "failed"]
    dataset_hash: str
    judge: str
    covered: float
    """Expected facts that it found"""
    total: float
    misfires: float
    """Facts that it made up, or drew from text that states none"""
    findings: list[str]


class ExtractorApproveOutputWrites(TypedDict):
    done: float
    failed: float


class ExtractorApproveOutputFacts(TypedDict):
    visible: float
    quarantined: float
    retracted: float


class ExtractorApproveOutput(TypedDict):
    version: str
    """A digest of the model's name and the prompt"""
    model: str
    status: Literal["candidate", "canary", "active", "superseded", "rolled_back"]
    evaluation: ExtractorApproveOutputEvaluation | None
    canary_share: float | None
    """The share of writes that it takes as a canary"""
    replaces: str | None
    """The version that returns if it is rolled back"""
    created_at: str
    configured: bool
    """It is the one that this connection would use"""
    writes: ExtractorApproveOutputWrites
    facts: ExtractorApproveOutputFacts
    next_step: str
    warnings: NotRequired[list[Warning]]


class ExtractorEvaluateInput(TypedDict):
    pass


class ExtractorEvaluateOutput(TypedDict):
    version: str
    """A digest of the model's name and the prompt"""
    model: str
    status: Literal["candidate", "canary", "active", "superseded", "rolled_back"]
    evaluation: ExtractorApproveOutputEvaluation | None
    canary_share: float | None
    """The share of writes that it takes as a canary"""
    replaces: str | None
    """The version that returns if it is rolled back"""
    created_at: str
    configured: bool
    """It is the one that this connection would use"""
    writes: ExtractorApproveOutputWrites
    facts: ExtractorApproveOutputFacts
    next_step: str
    warnings: NotRequired[list[Warning]]


class ExtractorListInput(TypedDict):
    pass


class ExtractorListOutputExtractorsItem(TypedDict):
    version: str
    """A digest of the model's name and the prompt"""
    model: str
    status: Literal["candidate", "canary", "active", "superseded", "rolled_back"]
    evaluation: ExtractorApproveOutputEvaluation | None
    canary_share: float | None
    """The share of writes that it takes as a canary"""
    replaces: str | None
    """The version that returns if it is rolled back"""
    created_at: str
    configured: bool
    """It is the one that this connection would use"""
    writes: ExtractorApproveOutputWrites
    facts: ExtractorApproveOutputFacts
    next_step: str


class ExtractorListOutput(TypedDict):
    extractors: list[ExtractorListOutputExtractorsItem]
    warnings: NotRequired[list[Warning]]


class ExtractorPromoteInput(TypedDict):
    version: str
    reason: NotRequired[str]
    force: NotRequired[bool]
    """Even if it has not shown that it works; needs a reason"""


class ExtractorPromoteOutput(TypedDict):
    version: str
    """A digest of the model's name and the prompt"""
    model: str
    status: Literal["candidate", "canary", "active", "superseded", "rolled_back"]
    evaluation: ExtractorApproveOutputEvaluation | None
    canary_share: float | None
    """The share of writes that it takes as a canary"""
    replaces: str | None
    """The version that returns if it is rolled back"""
    created_at: str
    configured: bool
    """It is the one that this connection would use"""
    writes: ExtractorApproveOutputWrites
    facts: ExtractorApproveOutputFacts
    next_step: str
    warnings: NotRequired[list[Warning]]


class ExtractorRollbackInput(TypedDict):
    version: str
    reason: NotRequired[str]


class ExtractorRollbackOutput(TypedDict):
    version: str
    """A digest of the model's name and the prompt"""
    model: str
    status: Literal["candidate", "canary", "active", "superseded", "rolled_back"]
    evaluation: ExtractorApproveOutputEvaluation | None
    canary_share: float | None
    """The share of writes that it takes as a canary"""
    replaces: str | None
    """The version that returns if it is rolled back"""
    created_at: str
    configured: bool
    """It is the one that this connection would use"""
    writes: ExtractorApproveOutputWrites
    facts: ExtractorApproveOutputFacts
    next_step: str
    withdrawn: float
    """Facts that are no longer recalled"""
    requeued: float
    """Writes that wait for another extractor"""
    restored: str | None
    """The version that is active again"""
    warnings: NotRequired[list[Warning]]


class FactHistoryInput(TypedDict):
    entity: NotRequired[str]
    """Such as api, or api.port"""
    predicate: NotRequired[str]
    id: NotRequired[str]
    """A memory, in place of entity"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class FactHistoryOutputHistoryItem(TypedDict):
    id: str
    source_id: str
    text: str
    entity: str
    predicate: str
    value: str
    qualifier: str | None
    negated: bool
    observation_date: str
    stated_by: Literal["person", "tool", "model", "rule"]
    outdated: bool
    replaced_by: str | None
    disputed: bool
    """It is one side of a conflict that waits for a decision"""
    project: str | None


class FactHistoryOutput(TypedDict):
    history: list[FactHistoryOutputHistoryItem]
    warnings: NotRequired[list[Warning]]


class ForgetInput(TypedDict):
    id: NotRequired[str]
    """A memory, run or lesson"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    project: NotRequired[str]
    """Alone, the whole project. Beside another field, it narrows that"""
    dry_run: NotRequired[bool]
    compact: NotRequired[bool]
    """Rebuild the store's file however large it is"""


class ForgetOutputRecords(TypedDict):
    memories: float
    runs: float
    lessons: float
    uses: float
    """Requests for lessons, and their outcomes"""


class ForgetOutput(TypedDict):
    erased: float
    """How many records were erased, or would be"""
    dry_run: bool
    records: ForgetOutputRecords
    lesson_ids: list[str]
    """The lessons that go, with all their versions"""
    warnings: NotRequired[list[Warning]]


class HealthReportInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class HealthReportOutputDogmaEarlier(TypedDict):
    problems: float
    exploration_rate: float
    """The share of solved problems in which no offered lesson was followed"""
    reuse_rate: float
    """The share of all problems in which one was"""
    steps: float | None
    """The mean for a new problem"""


HealthReportOutputDogmaPeriodsItem = TypedDict("HealthReportOutputDogmaPeriodsItem", {"problems": float, "exploration_rate": float, "reuse_rate": float, "from": str})


class HealthReportOutputDogma(TypedDict):
    problems: float
    exploration_rate: float
    """The share of solved problems in which no offered lesson was followed"""
    reuse_rate: float
    """The share of all problems in which one was"""
    flagged: bool
    earlier: HealthReportOutputDogmaEarlier
    later: HealthReportOutputDogmaEarlier
    periods: list[HealthReportOutputDogmaPeriodsItem]
    """Equal numbers of problems, oldest first"""
    next_step: str


class HealthReportOutputOverAbstractionItem(TypedDict):
    id: str
    version: float
    title: str
    next_step: str
    covered: float
    total: float


class HealthReportOutputDegradingItemChangedItem(TypedDict):
    key: str
    was: str
    now: str


class HealthReportOutputDegradingItem(TypedDict):
    id: str
    version: float
    title: str
    next_step: str
    success_before: float
    success_since: float
    since: str
    changed: list[HealthReportOutputDegradingItemChangedItem]
    """Facts that changed with it"""


class HealthReportOutputStaleItem(TypedDict):
    id: str
    version: float
    title: str
    next_step: str
    reason: str


class HealthReportOutputLearnersItem(TypedDict):
    version: str
    """A learner and its version, which for a model is its prompt and its name"""
    drafted: float
    waiting: float
    in_use: float
    released: float
    rejected: float
    approval_rate: float | None
    """The share that was released, of those released or rejected"""
    uses: float
    success_rate: float | None
    facts: float
    """Its facts and session summaries that stand"""


class HealthReportOutputQueue(TypedDict):
    pending: float
    groups: float
    oldest: str | None


class HealthReportOutput(TypedDict):
    dogma: HealthReportOutputDogma
    over_abstraction: list[HealthReportOutputOverAbstractionItem]
    degrading: list[HealthReportOutputDegradingItem]
    stale: list[HealthReportOutputStaleItem]
    learners: list[HealthReportOutputLearnersItem]
    queue: HealthReportOutputQueue
    warnings: NotRequired[list[Warning]]


class JobReportInput(TypedDict):
    session_id: str
    outcome: Literal["succeeded", "deviated", "failed", "rolled_back", "reverted", "outage", "unknown"]
    """outage: it failed for a reason that has nothing to do with the lesson"""
    note: NotRequired[str]
    project: NotRequired[str]
    """Not needed: the session says"""


class JobReportOutputLessonsItem(TypedDict):
    id: str
    version: float
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    uses: float
    success_rate: float | None
    should_demote: bool
    title: str
    use: Literal["shown", "ignored", "held_out"]


class JobReportOutput(TypedDict):
    verified: bool
    """Only a maintainer's verdict can promote a lesson"""
    lessons: list[JobReportOutputLessonsItem]
    warnings: NotRequired[list[Warning]]


class KnowHowListInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]


class KnowHowListOutputCommandsItem(TypedDict):
    id: str
    """The same for every way of running one task in one folder"""
    job: Literal["build", "test", "lint", "type check", "format", "generate", "other"]
    command: str
    folder: str
    """From the project's top, and empty for the top itself"""
    sessions: list[str]
    """The recent sessions in which it worked"""
    last_worked: str
    status: Literal["offered", "documented", "withdrawn"]
    """One that the project's CLAUDE.md, AGENTS.md or GEMINI.md gives is documented, and not briefed"""


class KnowHowListOutput(TypedDict):
    commands: list[KnowHowListOutputCommandsItem]
    warnings: NotRequired[list[Warning]]


class KnowHowWithdrawInput(TypedDict):
    id: str
    off: NotRequired[bool]
    """Offer it again"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]


class KnowHowWithdrawOutput(TypedDict):
    id: str
    withdrawn: bool
    warnings: NotRequired[list[Warning]]


class LearnerRollbackInput(TypedDict):
    version: str
    reason: NotRequired[str]


class LearnerRollbackOutput(TypedDict):
    version: str
    rolled_back: float
    """Lessons that were in use"""
    dropped: float
    """Drafts that were waiting"""
    facts: float
    """With session summaries"""
    warnings: NotRequired[list[Warning]]


class LessonApproveInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""
    override: NotRequired[bool]
    """Release one's own proposal under the team policy. Needs a reason"""
    cwd: NotRequired[str]
    """The git repository in which a patch gets its branch"""


class LessonApproveOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonCheckInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""
    lessons: NotRequired[list[dict[str, Any]]]
    """Exported lessons, to check in place of the store's"""


class LessonCheckOutputLessonsItem(TypedDict):
    id: str
    version: NotRequired[float]
    title: str
    verdict: Literal["holds", "stale", "unknown", "elsewhere"]
    """elsewhere: it is meant for another machine, branch or kind of project"""
    reasons: list[str]
    files: list[str]
    """The paths that its advice names"""


class LessonCheckOutput(TypedDict):
    lessons: list[LessonCheckOutputLessonsItem]
    warnings: NotRequired[list[Warning]]


class LessonConfirmInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""


class LessonConfirmOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonEditInputEvidenceItem(TypedDict):
    session_id: str
    memory_id: NotRequired[str]
    shows: NotRequired[Literal["failure", "fix", "success", "statement"]]
    quote: NotRequired[str]
    """A substring of that memory's text"""


class LessonEditInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    title: NotRequired[str]
    symptom: NotRequired[str]
    """The error or situation that it is for"""
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    body: NotRequired[str]
    preconditions: NotRequired[PreconditionsInput]
    evidence: NotRequired[list[str | LessonEditInputEvidenceItem]]
    """Recorded sessions that show it"""
    lifetime_days: NotRequired[float]
    """It lapses this long after its release"""


class LessonEditOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonEffectsInput(TypedDict):
    limit: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class LessonEffectsOutputLessonsItem(TypedDict):
    id: str
    title: str
    project: str | None
    released_at: str
    failures_before: float
    """Sessions that hit its error before its release"""
    failures_since: float


class LessonEffectsOutput(TypedDict):
    lessons: list[LessonEffectsOutputLessonsItem]
    """Those with the most evidence first"""
    total: float
    warnings: NotRequired[list[Warning]]


class LessonEnforceInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    off: NotRequired[bool]
    """Undo it"""
    reason: NotRequired[str]
    """For the audit log"""


class LessonEnforceOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    enforced: bool
    warnings: NotRequired[list[Warning]]


class LessonEvaluateInputDatasetItemCall(TypedDict):
    tool: str
    input: Any


class LessonEvaluateInputDatasetItem(TypedDict):
    expect: Literal["fire", "silent"]
    """fire for a source case, silent for a counter-case"""
    query: NotRequired[str]
    """The task or the error's text"""
    stated: NotRequired[bool]
    """The query is a person's own statement of the lesson"""
    call: NotRequired[LessonEvaluateInputDatasetItemCall]
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    session_id: NotRequired[str]
    memory_id: NotRequired[str]


class LessonEvaluateInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    dataset: NotRequired[str | list[LessonEvaluateInputDatasetItem]]
    """A JSONL file, a dataset's hash, or cases. Default: its recorded cases"""
    judge: NotRequired[str]
    """replay (default), model, or a command's name in the settings"""
    cwd: NotRequired[str]
    """The git repository to try a patch in"""


class LessonEvaluateOutput(TypedDict):
    verdict: Literal["passed", "failed", "insufficient"]
    findings: list[Finding]
    dataset_hash: str
    judge: str
    """The judge's name and version"""
    covered: float
    """Source cases on which it fired"""
    total: float
    """Source cases"""
    misfires: float
    """Counter-cases on which it fired"""
    counter_cases: float
    warnings: NotRequired[list[Warning]]


class LessonExportInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class LessonExportOutputLessonsItem(TypedDict):
    id: str
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""


class LessonExportOutput(TypedDict):
    lessons: list[LessonExportOutputLessonsItem]
    retired: list[str]
    """The content hashes of versions that were replaced or withdrawn"""
    warnings: NotRequired[list[Warning]]


class LessonGetInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""


class LessonGetOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    in_use: NotRequired[Lesson]
    """The version that agents get, when it is another"""
    diff: NotRequired[str]
    """From in_use to this version. Only for a maintainer"""
    warnings: NotRequired[list[Warning]]


class LessonHistoryInput(TypedDict):
    id: str
    limit: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""


class LessonHistoryOutputExposuresItem(TypedDict):
    version: float
    session_id: str
    at: str
    arm: Literal["shown", "held_out", "explored", "unoffered"]
    outcome: Literal["succeeded", "deviated", "outage"] | None
    randomised: bool
    """Its arm was drawn by a team canary"""
    followed: bool | None
    verified: bool
    environment: dict[str, str | float | bool | list[str | float | bool] | None]


class LessonHistoryOutput(TypedDict):
    versions: list[Lesson]
    """Newest first"""
    exposures: list[LessonHistoryOutputExposuresItem]
    """Oldest first"""
    degrading: list[HealthReportOutputDegradingItem]
    """The versions in use whose success has fallen"""
    warnings: NotRequired[list[Warning]]


class LessonImportInput(TypedDict):
    lessons: list[dict[str, Any]]
    """Each has a kind and a title. The fields are: kind, title, symptom, root_cause, steps, strategy, body, preconditions, trigger, lifetime_ms, id, origin"""
    dry_run: NotRequired[bool]
    """Say what would happen, and store nothing"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class LessonImportOutputResultsItem(TypedDict):
    outcome: Literal["added", "known", "rejected", "invalid"]
    id: NotRequired[str]
    reason: NotRequired[str]


class LessonImportOutput(TypedDict):
    dry_run: bool
    results: list[LessonImportOutputResultsItem]
    """One for each item, in order"""
    project: str
    warnings: NotRequired[list[Warning]]


class LessonListInput(TypedDict):
    status: NotRequired[Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]]
    """Every version in this status. Default: each lesson's newest"""
    kind: NotRequired[Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]]
    query: NotRequired[str]
    """Only lessons that contain each of these words"""
    newest_first: NotRequired[bool]
    limit: NotRequired[int]
    offset: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class LessonListOutputLessonsItem(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    in_use: NotRequired[Lesson]
    """The version that agents get, when it is another"""


class LessonListOutput(TypedDict):
    lessons: list[LessonListOutputLessonsItem]
    total: float
    waiting: float
    """Candidates that wait for review"""
    warnings: NotRequired[list[Warning]]


class LessonPinInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    off: NotRequired[bool]
    """Undo it"""
    reason: NotRequired[str]
    """For the audit log"""
    max_tokens: NotRequired[int]
    """The briefing's budget"""


class LessonPinOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    pinned: bool
    warnings: NotRequired[list[Warning]]


class LessonPromoteInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""
    force: NotRequired[bool]
    """Even though no session has seen it. Needs a reason"""


class LessonPromoteOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonProposeInput(TypedDict):
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    body: str
    """Its text: a SKILL.md for a skill, a unified diff for a patch"""
    preconditions: NotRequired[PreconditionsInput]
    """Required for all but a fact or a rule"""
    symptom: NotRequired[str]
    """The error or situation that it is for"""
    steps: NotRequired[list[str]]
    evidence: NotRequired[list[str | LessonEditInputEvidenceItem]]
    """Recorded sessions that show it"""
    lifetime_days: NotRequired[float]
    """It lapses this long after its release"""
    id: NotRequired[str]
    """Propose a new version of this lesson"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class LessonProposeOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonRejectInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""


class LessonRejectOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonRestoreInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""
    override: NotRequired[bool]
    """Release one's own proposal under the team policy. Needs a reason"""
    cwd: NotRequired[str]
    """The git repository in which a patch gets its branch"""


class LessonRestoreOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class LessonRollbackInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    content_hash: NotRequired[str]
    """Refuse unless this is what the lesson says"""
    reason: NotRequired[str]
    """For the audit log"""


class LessonRollbackOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    exposed_sessions: list[str]
    """Where a request named no session, its receipt"""
    warnings: NotRequired[list[Warning]]


class LessonShareInput(TypedDict):
    id: str
    version: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    preconditions: NotRequired[PreconditionsInput]
    """Default: its own, less those on the project"""


class LessonShareOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class MemoryConsolidateInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    dry_run: NotRequired[bool]
    """Show what would be learned, and write nothing"""


class MemoryConsolidateOutputOneOffFixesItem(TypedDict):
    project: str | None
    symptom: str
    title: str
    steps: list[str]
    session_id: str


class MemoryConsolidateOutputNearMissesItem(TypedDict):
    project: str | None
    symptom: str
    sessions: float
    reason: str


class MemoryConsolidateOutput(TypedDict):
    created: list[Lesson]
    one_off_fixes: list[MemoryConsolidateOutputOneOffFixesItem]
    """Fixes that worked in one session. A second makes a playbook"""
    near_misses: list[MemoryConsolidateOutputNearMissesItem]
    """Errors that recur, and why they are no lesson"""
    dry_run: bool
    warnings: NotRequired[list[Warning]]


class MemoryEmbedInput(TypedDict):
    prune: NotRequired[bool]
    """Once every memory is embedded, delete other embedders' vectors"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class MemoryEmbedOutput(TypedDict):
    model: str
    embedded: float
    pending: float
    pruned: float
    warnings: NotRequired[list[Warning]]


class MemoryGetInput(TypedDict):
    id: str
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class MemoryGetOutputLinks(TypedDict):
    sources: list[str]
    derived: list[str]


class MemoryGetOutput(TypedDict):
    id: str
    kind: Literal["episode", "fact", "open_item", "summary"]
    text: str
    observation_date: str
    """When it happened or was said"""
    observation_date_assumed: bool
    recorded_at: str
    """When it was written to the store"""
    origin: Literal["person", "tool", "model", "rule"]
    role: str | None
    """The message's role, such as user, assistant or tool"""
    speaker: str | None
    """The name of whoever said it"""
    source: str | None
    metadata: dict[str, Any]
    outdated: bool
    """Newer statements have replaced all that it says"""
    outdated_parts: NotRequired[list[str]]
    """The clauses that were replaced, where the rest holds"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None
    age_days: float
    """Whole days since it was observed"""
    links: MemoryGetOutputLinks
    warnings: NotRequired[list[Warning]]


class MemoryImportInput(TypedDict):
    memories: list[dict[str, Any]]
    """Each has a text. The fields are: text, id, observation_date, metadata, user_id, agent_id, session_id"""
    source: str
    """The tool that they come from"""
    dry_run: NotRequired[bool]
    """Say what would happen, and store nothing"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class MemoryImportOutput(TypedDict):
    dry_run: bool
    results: list[LessonImportOutputResultsItem]
    """One for each item, in order"""
    warnings: NotRequired[list[Warning]]


class MemoryListInput(TypedDict):
    limit: NotRequired[int]
    cursor: NotRequired[str]
    """The next_cursor of the page before"""
    kinds: NotRequired[list[Literal["episode", "fact", "open_item", "summary"]]]
    """Only these kinds"""
    metadata: NotRequired[dict[str, Any]]
    """Only memories whose metadata has all of these values"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class MemoryListOutputMemoriesItem(TypedDict):
    id: str
    kind: Literal["episode", "fact", "open_item", "summary"]
    text: str
    observation_date: str
    """When it happened or was said"""
    observation_date_assumed: bool
    recorded_at: str
    """When it was written to the store"""
    origin: Literal["person", "tool", "model", "rule"]
    role: str | None
    """The message's role, such as user, assistant or tool"""
    speaker: str | None
    """The name of whoever said it"""
    source: str | None
    metadata: dict[str, Any]
    outdated: bool
    """Newer statements have replaced all that it says"""
    outdated_parts: NotRequired[list[str]]
    """The clauses that were replaced, where the rest holds"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None
    age_days: float
    """Whole days since it was observed"""


class MemoryListOutput(TypedDict):
    memories: list[MemoryListOutputMemoriesItem]
    next_cursor: str | None
    """Null on the last page"""
    warnings: NotRequired[list[Warning]]


class MemoryReviseInput(TypedDict):
    id: str
    text: NotRequired[str]
    metadata: NotRequired[dict[str, Any]]
    observation_date: NotRequired[str]
    project: NotRequired[str]
    """The project's name or git remote"""


class MemoryReviseOutput(TypedDict):
    id: str
    kind: Literal["episode", "fact", "open_item", "summary"]
    text: str
    observation_date: str
    """When it happened or was said"""
    observation_date_assumed: bool
    recorded_at: str
    """When it was written to the store"""
    origin: Literal["person", "tool", "model", "rule"]
    role: str | None
    """The message's role, such as user, assistant or tool"""
    speaker: str | None
    """The name of whoever said it"""
    source: str | None
    metadata: dict[str, Any]
    outdated: bool
    """Newer statements have replaced all that it says"""
    outdated_parts: NotRequired[list[str]]
    """The clauses that were replaced, where the rest holds"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None
    warnings: NotRequired[list[Warning]]


class MemoryVersionsInput(TypedDict):
    id: str
    project: NotRequired[str]
    """The project's name or git remote"""


class MemoryVersionsOutput(TypedDict):
    versions: list[Memory]
    retracted_at: str | None
    warnings: NotRequired[list[Warning]]


class ModelSpendInput(TypedDict):
    days: NotRequired[int]


class ModelSpendOutputDaysItem(TypedDict):
    day: str
    tokens: float
    calls: float


class ModelSpendOutput(TypedDict):
    model: str | None
    cap: float | None
    """Tokens a day"""
    days: list[ModelSpendOutputDaysItem]
    """In UTC, oldest first"""
    warnings: NotRequired[list[Warning]]


class OpenItemCloseInput(TypedDict):
    id: str
    reason: NotRequired[str]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class OpenItemCloseOutput(TypedDict):
    id: str
    text: str
    anchors: list[OpenItemAnchorsItem]
    status: Literal["open", "closed"]
    origin: Literal["person", "tool", "model", "rule"]
    observation_date: str
    closed_at: str | None
    closed_by: Literal["hand", "evidence"] | None
    evidence_id: str | None
    """The memory that closed it"""
    reason: str | None
    """Why it was closed by hand"""
    project: str | None
    project_id: str | None
    user_id: str | None
    agent_id: str | None
    session_id: str | None
    warnings: NotRequired[list[Warning]]


class OpenItemListInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    limit: NotRequired[int]
    cursor: NotRequired[str]
    """The next_cursor of the page before"""
    status: NotRequired[Literal["open", "closed", "all"]]


class OpenItemListOutput(TypedDict):
    items: list[OpenItem]
    next_cursor: str | None
    """Null on the last page"""
    warnings: NotRequired[list[Warning]]


class OutcomeReportInput(TypedDict):
    receipt: NotRequired[str]
    session_id: NotRequired[str]
    outcome: Literal["succeeded", "deviated", "failed", "rolled_back", "reverted", "outage", "unknown"]
    """outage: it failed for a reason that has nothing to do with the lesson"""
    followed: NotRequired[bool | list[str]]
    """Whether the lessons shown were followed (default true), or the ids of those that were"""
    steps: NotRequired[int]
    """How many steps the task took"""
    note: NotRequired[str]
    project: NotRequired[str]
    """Not needed: the receipt or session says"""


class OutcomeReportOutputLessonsItem(TypedDict):
    id: str
    version: float
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    uses: float
    success_rate: float | None
    should_demote: bool
    exposed: bool
    counted: bool


class OutcomeReportOutput(TypedDict):
    lessons: list[OutcomeReportOutputLessonsItem]
    warnings: NotRequired[list[Warning]]


class PlaybookPreviewInput(TypedDict):
    query: str
    """A task, or an error's text"""
    confirm: NotRequired[dict[str, bool]]
    """Answers to conditions written in prose"""
    limit: NotRequired[int]
    """For each of the three lists"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class PlaybookPreviewOutputApplicableItemClausesItem(TypedDict):
    part: Literal["must", "must_not"]
    condition: str
    key: str | None
    """The fact that it tests. null for prose"""
    reason: NotRequired[Literal["unmet", "excluded", "unknown"]]
    """Why it blocks, if it does"""
    explanation: str


class PlaybookPreviewOutputApplicableItem(TypedDict):
    id: str
    version: float
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    title: str
    clauses: list[PlaybookPreviewOutputApplicableItemClausesItem]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    body: NotRequired[str]
    text: str
    """The words that an agent would get"""
    cautions: list[str]
    """Why it may no longer be right"""
    differences: list[str]
    """From its typical environment"""


class PlaybookPreviewOutputBlockedItem(TypedDict):
    id: str
    version: float
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    title: str
    clauses: list[PlaybookPreviewOutputApplicableItemClausesItem]


class PlaybookPreviewOutput(TypedDict):
    applicable: list[PlaybookPreviewOutputApplicableItem]
    blocked: list[PlaybookPreviewOutputBlockedItem]
    pending: list[PlaybookPreviewOutputBlockedItem]
    environment: dict[str, str | float | bool | list[str | float | bool] | None]
    """The facts that it went by"""
    warnings: NotRequired[list[Warning]]


class PlaybookRecallInput(TypedDict):
    query: str
    """A task, or an error's text"""
    confirm: NotRequired[dict[str, bool]]
    """Answers to conditions written in prose"""
    limit: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class PlaybookRecallOutputPendingItem(TypedDict):
    id: str
    title: str
    next_step: str


class PlaybookRecallOutput(TypedDict):
    applicable: list[Lesson]
    blocked_by: list[AdviseOutputBlockedByItem]
    """One entry for each condition that blocks a lesson"""
    pending: list[PlaybookRecallOutputPendingItem]
    receipt: str
    """For outcome_report"""
    warnings: NotRequired[list[Warning]]


class PlaybookSaveInput(TypedDict):
    title: NotRequired[str]
    symptom: NotRequired[str]
    """The error or situation that it is for"""
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    preconditions: NotRequired[PreconditionsInput]
    evidence: NotRequired[list[str | LessonEditInputEvidenceItem]]
    """Recorded sessions that show it"""
    id: NotRequired[str]
    """The playbook to revise or report on"""
    outcome: NotRequired[Literal["succeeded", "deviated", "failed", "rolled_back", "reverted", "outage", "unknown"]]
    """outage: it failed for a reason that has nothing to do with the lesson"""
    followed: NotRequired[bool]
    """With outcome. Default true"""
    note: NotRequired[str]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""


class PlaybookSaveOutput(TypedDict):
    id: str
    version: float
    content_hash: NotRequired[str]
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: NotRequired[Literal["person", "tool", "model", "rule"]]
    learner: NotRequired[LessonLearner | None]
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: NotRequired[Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]]
    title: NotRequired[str]
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: NotRequired[str | None]
    """null for a shared lesson"""
    project_id: NotRequired[str | None]
    user_id: NotRequired[str | None]
    """The only user who is told of it. null for everyone"""
    evidence: NotRequired[list[str]]
    """The sessions that it rests on"""
    sources: NotRequired[list[Source]]
    proven: NotRequired[bool]
    next_step: NotRequired[str]
    checks: NotRequired[LessonChecks]
    flags: NotRequired[list[Finding]]
    """What a maintainer should look at"""
    based_on: NotRequired[float | None]
    """The version that this one was made from"""
    proposed_by: NotRequired[str]
    proposed_at: NotRequired[str]
    released_at: NotRequired[str | None]
    verified_at: NotRequired[str | None]
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: NotRequired[str | None]
    age_days: NotRequired[float]
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    should_demote: NotRequired[bool]
    warnings: NotRequired[list[Warning]]


class PolicySetInput(TypedDict):
    policy: Literal["solo", "team"]
    reason: str


class PolicySetOutput(TypedDict):
    policy: Literal["solo", "team"]
    warnings: NotRequired[list[Warning]]


class PrecedentEnableInput(TypedDict):
    off: NotRequired[bool]
    """Turn them off"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class PrecedentEnableOutput(TypedDict):
    enabled: bool
    warnings: NotRequired[list[Warning]]


class PrecedentListInput(TypedDict):
    id: NotRequired[str]
    key: NotRequired[str]
    """Only this diagnostic, such as errcheck or TS2345"""
    standing: NotRequired[Literal["offered", "withdrawn", "held", "overruled", "unhelpful", "unexplained"]]
    """The default is all but the unexplained"""
    ending: NotRequired[Literal["fixed", "open", "unexplained"]]
    """Open ones make a dead end"""
    query: NotRequired[str]
    """Only those whose text has all of these words"""
    offset: NotRequired[int]
    limit: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]


class PrecedentListOutputPrecedentsItemDeedsItemForm1(TypedDict):
    did: Literal["edit"]
    file: str
    hunk: str


class PrecedentListOutputPrecedentsItemDeedsItemForm2(TypedDict):
    did: Literal["call"]
    call: str


class PrecedentListOutputPrecedentsItemProof(TypedDict):
    call: str
    passed: bool
    changed: bool


class PrecedentListOutputPrecedentsItem(TypedDict):
    id: str
    key: str
    """Its diagnostic's own code, else its family or wording"""
    ending: Literal["fixed", "open", "unexplained"]
    """Open ones make a dead end"""
    standing: Literal["offered", "withdrawn", "held", "overruled", "unhelpful", "unexplained"]
    held: str | None
    """What the security check or the harm check found"""
    text: str
    """What an agent is shown"""
    call: str
    """The call that failed"""
    error: str
    memory_id: str
    """The step that failed"""
    deeds: list[PrecedentListOutputPrecedentsItemDeedsItemForm1 | PrecedentListOutputPrecedentsItemDeedsItemForm2]
    """What bore on the fix, in order. For an open one, what was tried"""
    detour: NotRequired[str]
    """For an open one, the call that its session went on with"""
    proof: NotRequired[PrecedentListOutputPrecedentsItemProof]
    """The call that then passed, or only got past this diagnostic"""
    must: list[str]
    """The facts that it involves, as they were"""
    session_id: str
    user_id: str | None
    at: str
    shown: float
    """The sessions that were shown it"""
    helped: float
    """Those whose next try got past the diagnostic"""
    failed: float
    """Those whose next try did not"""


class PrecedentListOutputOutcomesShown(TypedDict):
    helped: float
    failed: float


class PrecedentListOutputOutcomes(TypedDict):
    shown: PrecedentListOutputOutcomesShown
    held_out: PrecedentListOutputOutcomesShown


class PrecedentListOutput(TypedDict):
    enabled: bool
    """Whether this project offers precedents"""
    precedents: list[PrecedentListOutputPrecedentsItem]
    total: float
    """How many there are, on all pages"""
    outcomes: PrecedentListOutputOutcomes
    """How the next try went with a precedent, and in the holdout that team policy keeps"""
    warnings: NotRequired[list[Warning]]


class PrecedentProposeInput(TypedDict):
    id: str
    title: NotRequired[str]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]


class PrecedentProposeOutput(TypedDict):
    id: str
    version: float
    content_hash: str
    status: Literal["candidate", "canary", "active", "rejected", "expired", "rolled_back", "demoted", "superseded"]
    origin: Literal["person", "tool", "model", "rule"]
    learner: LessonLearner | None
    """What drafted this version. null if it was written or imported, or none is on record"""
    kind: Literal["playbook", "taboo", "fact", "rule", "skill", "patch"]
    title: str
    symptom: NotRequired[str]
    root_cause: NotRequired[str]
    steps: NotRequired[list[str]]
    """A playbook's steps, or what to do instead of a taboo"""
    strategy: NotRequired[LessonStrategy]
    body: NotRequired[str]
    preconditions: NotRequired[Preconditions]
    trigger: NotRequired[LessonTrigger]
    lifetime_ms: NotRequired[float]
    """It lapses this long after its release"""
    project: str | None
    """null for a shared lesson"""
    project_id: str | None
    user_id: str | None
    """The only user who is told of it. null for everyone"""
    evidence: list[str]
    """The sessions that it rests on"""
    sources: list[Source]
    proven: bool
    next_step: str
    checks: LessonChecks
    flags: list[Finding]
    """What a maintainer should look at"""
    based_on: float | None
    """The version that this one was made from"""
    proposed_by: str
    proposed_at: str
    released_at: str | None
    verified_at: str | None
    """When it last worked, or a maintainer last confirmed it"""
    expires_at: str | None
    age_days: float
    """Since it was last verified, released or proposed"""
    uses: float
    success_rate: float | None
    branch: NotRequired[LessonBranch]
    warnings: NotRequired[list[Warning]]


class PrecedentWithdrawInput(TypedDict):
    id: NotRequired[str]
    all: NotRequired[bool]
    """Every precedent of the project, in place of an id"""
    off: NotRequired[bool]
    """Offer them again"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]


class PrecedentWithdrawOutput(TypedDict):
    changed: float
    withdrawn: bool
    warnings: NotRequired[list[Warning]]


class ProjectListInput(TypedDict):
    pass


class ProjectListOutputProjectsItem(TypedDict):
    id: str
    name: str
    aliases: list[str]


class ProjectListOutput(TypedDict):
    projects: list[ProjectListOutputProjectsItem]
    warnings: NotRequired[list[Warning]]


class ProjectMergeInput(TypedDict):
    from_: str
    """The name or id of the project that goes. Its names then lead to the other"""
    into: str
    """The name or id of the project that stays"""
    dry_run: NotRequired[bool]


ProjectMergeOutput = TypedDict("ProjectMergeOutput", {"from": str, "into": str, "dry_run": bool, "memories": float, "runs": float, "lessons": float, "duplicate_lessons": float, "warnings": NotRequired[list[Warning]]})


class ProjectOverviewInput(TypedDict):
    limit: NotRequired[int]
    """For each list of errors"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


ProjectOverviewOutputProjectsItemPeriodsItem = TypedDict("ProjectOverviewOutputProjectsItemPeriodsItem", {"from": str, "sessions": float, "failed_calls": float, "repeated_calls": float})


class ProjectOverviewOutputProjectsItemTroublesItemLesson(TypedDict):
    id: str
    title: str


class ProjectOverviewOutputProjectsItemTroublesItemPrecedent(TypedDict):
    id: str
    text: str
    mends: bool
    """Its fix is an edit that does not just silence the check"""


class ProjectOverviewOutputProjectsItemTroublesItem(TypedDict):
    key: str
    """Its diagnostic, as precedent_list takes it"""
    code: str | None
    """Its tool's own name for it, such as TS2345"""
    error: str
    """The words that its occurrences share"""
    sessions: float
    failed_calls: float
    by_period: list[float]
    """Its failed calls in each of the periods"""
    last_seen: str
    answer: Literal["lesson", "precedent", "waiting", "held", "off", "dead_end", "none"]
    """A lesson or a precedent answers it; or a lesson is waiting for review, its fix is held, precedents are off, it is a dead end, or there is none"""
    lesson: ProjectOverviewOutputProjectsItemTroublesItemLesson | None
    """In use, or waiting"""
    precedent: ProjectOverviewOutputProjectsItemTroublesItemPrecedent | None
    """What an agent would be shown"""


class ProjectOverviewOutputProjectsItemPrecedents(TypedDict):
    enabled: bool
    fixes: float
    """The fixes on record that may be offered"""
    held: float
    offered: float
    """Once for each precedent and session"""
    retried: float
    """Of those, how often the session tried again"""
    worked: float
    """And how often that try got past the error"""


class ProjectOverviewOutputProjectsItemLessons(TypedDict):
    in_use: float
    waiting: float
    offered: float
    """Once for each lesson and session that it bore on"""
    followed: float
    worked: float
    """Followed, and succeeded"""


class ProjectOverviewOutputProjectsItemKnowHowItem(TypedDict):
    job: str
    command: str
    folder: str


class ProjectOverviewOutputProjectsItem(TypedDict):
    project: str | None
    sessions: float
    failed_calls: float
    """Calls that showed a diagnostic, behind a pipe too. Each counts once"""
    repeated_calls: float
    """Those whose diagnostic an earlier session had met"""
    period_days: float
    periods: list[ProjectOverviewOutputProjectsItemPeriodsItem]
    """From the first session to the last"""
    recurring: float
    """How many diagnostics more than one session has met"""
    troubles: list[ProjectOverviewOutputProjectsItemTroublesItem]
    """The recurring ones that cost the most calls"""
    unanswered: list[ProjectOverviewOutputProjectsItemTroublesItem]
    """The costliest of those for which an agent is given no fix"""
    precedents: ProjectOverviewOutputProjectsItemPrecedents
    lessons: ProjectOverviewOutputProjectsItemLessons
    briefings: float
    """How many have been given"""
    know_how: list[ProjectOverviewOutputProjectsItemKnowHowItem]
    """The commands that a briefing draws on"""


class ProjectOverviewOutput(TypedDict):
    projects: list[ProjectOverviewOutputProjectsItem]
    """The one that was named, or else all, those with the most repeated failures first"""
    warnings: NotRequired[list[Warning]]


class PruneInput(TypedDict):
    before: str
    """A date, or words such as "90 days ago\""""
    project: NotRequired[str]
    """The default is every project"""
    dry_run: NotRequired[bool]
    """Only count"""


class PruneOutput(TypedDict):
    pruned: float
    """Tool calls that lose their output"""
    bytes: float
    """Of that output, before compression"""
    dry_run: bool
    warnings: NotRequired[list[Warning]]


class RecallInput(TypedDict):
    query: str
    """A question, keywords or an error's text"""
    limit: NotRequired[int]
    max_tokens: NotRequired[int]
    """The most text to return"""
    kinds: NotRequired[list[Literal["episode", "fact", "open_item", "summary"]]]
    """Only these kinds"""
    metadata: NotRequired[dict[str, Any]]
    """Only memories whose metadata has all of these values"""
    as_of: NotRequired[str]
    """What held at this date"""
    known_at: NotRequired[str]
    """What had been recorded by this date"""
    explain: NotRequired[bool]
    """Say how each score came about"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class RecallOutput(TypedDict):
    results: list[RecalledMemory]
    warnings: NotRequired[list[Warning]]


class ReflectionPrepareInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    max_tokens: NotRequired[int]
    """The size of one prompt, about"""


class ReflectionPrepareOutput(TypedDict):
    id: str | None
    """null when nothing is new"""
    prompt: str
    """The instructions and the digest, with secrets masked"""
    project: str | None
    remaining: float
    """How many more digests are due after this one, about"""
    total_tokens: float
    """Of this prompt and the remaining ones, about"""
    warnings: NotRequired[list[Warning]]


class ReflectionRunInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    max_tokens: NotRequired[int]
    """The size of one prompt, about"""
    limit: NotRequired[int]
    """The most digests to send"""


class ReflectionRunOutputRefusedItem(TypedDict):
    title: str
    reason: str


class ReflectionRunOutput(TypedDict):
    created: list[Lesson]
    """The drafts that passed the checks. Each waits for a maintainer"""
    refused: list[ReflectionRunOutputRefusedItem]
    facts: float
    """Recorded from people's messages"""
    summaries: float
    """Recorded of the latest sessions"""
    version: NotRequired[str]
    digests: float
    remaining: float
    warnings: NotRequired[list[Warning]]


class ReflectionSubmitInput(TypedDict):
    id: str
    """The digest's"""
    reply: str
    """The model's text, which holds the JSON that the prompt asked for"""
    model: NotRequired[str]
    """Its name, under which its lessons are counted"""


class ReflectionSubmitOutput(TypedDict):
    created: list[Lesson]
    """The drafts that passed the checks. Each waits for a maintainer"""
    refused: list[ReflectionRunOutputRefusedItem]
    facts: float
    """Recorded from people's messages"""
    summaries: float
    """Recorded of the latest sessions"""
    version: str
    """The learner's, for learner_rollback"""
    repair: str | None
    """A prompt for mending the refused drafts. Submit its reply under the same id"""
    warnings: NotRequired[list[Warning]]


class RetainInput(TypedDict):
    text: NotRequired[str]
    messages: NotRequired[list[Message]]
    """In place of text"""
    observation_date: NotRequired[str | float | None]
    """When it happened or was said"""
    source: NotRequired[str]
    """Where it comes from"""
    metadata: NotRequired[dict[str, Any] | None]
    facts: NotRequired[list[Fact]]
    """Facts that it states"""
    infer: NotRequired[bool]
    """Draw facts from it"""
    idempotency_key: NotRequired[str]
    """A repeat returns the first result"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]


class RetainOutput(TypedDict):
    memories: list[Memory]
    facts: list[Memory]
    extraction: NotRequired[Literal["done", "failed", "pending"]]
    """The model's pass, if there is one"""
    warnings: NotRequired[list[Warning]]


class RetractInput(TypedDict):
    id: NotRequired[str]
    """A memory, as recall printed it"""
    session_id: NotRequired[str]
    project: NotRequired[str]
    """Only within this project"""
    user_id: NotRequired[str]
    """Only this user's"""


class RetractOutput(TypedDict):
    retracted: float
    """How many memories were hidden"""
    memory_ids: list[str]
    flagged: list[str]
    """The lessons that lost evidence"""
    warnings: NotRequired[list[Warning]]


class ReviewQueueInput(TypedDict):
    limit: NotRequired[int]
    """Groups to return"""
    offset: NotRequired[int]
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class ReviewQueueOutput(TypedDict):
    groups: list[ReviewCard]
    total_groups: float
    pending: float
    """Candidates in all groups"""
    flagged: list[Lesson]
    """Released lessons that need a re-check or a decision"""
    warnings: NotRequired[list[Warning]]


class SessionListInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: NotRequired[str]
    limit: NotRequired[int]
    cursor: NotRequired[str]
    """The next_cursor of the page before"""


class SessionListOutputSessionsItem(TypedDict):
    project: str | None
    project_id: str | None
    user_id: str | None
    session_id: str
    memories: int
    started_at: str
    ended_at: str
    opening: str
    """The first line of its task, or else of its first message"""
    goal: str | None
    open_items: int
    summary_version: int | None
    summary_state: Literal["none", "current", "behind", "needs_rebuild"]


class SessionListOutput(TypedDict):
    sessions: list[SessionListOutputSessionsItem]
    next_cursor: str | None
    """Null on the last page"""
    warnings: NotRequired[list[Warning]]


class SessionSummarizeInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: str
    rebuild: NotRequired[bool]
    """Read the whole session again"""


class SessionSummarizeOutput(TypedDict):
    session_id: str
    version: int
    memory_id: str
    """This version as a memory of kind summary"""
    recorded_at: str
    needs_rebuild: bool
    """Some of its sources were retracted or erased"""
    summary: Summary
    warnings: NotRequired[list[Warning]]


class SummaryGetInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: str
    version: NotRequired[int]
    """The newest by default"""


class SummaryGetOutputVersionsItem(TypedDict):
    version: int
    recorded_at: str


class SummaryGetOutput(TypedDict):
    session_id: str
    version: int
    memory_id: str
    """This version as a memory of kind summary"""
    recorded_at: str
    needs_rebuild: bool
    """Some of its sources were retracted or erased"""
    summary: Summary
    versions: list[SummaryGetOutputVersionsItem]
    behind: bool
    """The session went on after this version was written"""
    warnings: NotRequired[list[Warning]]


class SummaryRestoreInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: str
    version: int


class SummaryRestoreOutput(TypedDict):
    session_id: str
    version: int
    memory_id: str
    """This version as a memory of kind summary"""
    recorded_at: str
    needs_rebuild: bool
    """Some of its sources were retracted or erased"""
    summary: Summary
    warnings: NotRequired[list[Warning]]


class TrajectoryRecordInput(TypedDict):
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]
    session_id: str
    environment: NotRequired[dict[str, str | float | bool | list[str | float | bool] | None]]
    """Facts that override detected ones; null means absent"""
    task: str
    task_class: NotRequired[str]
    """The kind of task"""
    approach: NotRequired[str]
    steps: list[Step]
    outcome: Literal["succeeded", "failed", "rolled_back", "reverted", "unknown"]
    observation_date: NotRequired[str]
    """When it happened"""


class TrajectoryRecordOutput(TypedDict):
    id: str
    warnings: NotRequired[list[Warning]]


class TranscriptImportInput(TypedDict):
    paths: NotRequired[list[str]]
    """Files or folders. Left out, your coding agents' history"""
    outcomes: NotRequired[str]
    """A CSV or JSON file of verdicts"""
    project: NotRequired[str]
    """Overrides each run's own project"""
    user_id: NotRequired[str]
    agent_id: NotRequired[str]


class TranscriptImportOutputSkippedItem(TypedDict):
    path: str
    reason: str


class TranscriptImportOutput(TypedDict):
    runs: float
    tool_calls: float
    failed_calls: float
    duplicates: float
    """Runs that held nothing new"""
    updated: float
    """Runs that have grown"""
    verdicts: float
    """Runs whose outcome the file of verdicts changed"""
    skipped: list[TranscriptImportOutputSkippedItem]
    warnings: NotRequired[list[Warning]]


class UserProfileInput(TypedDict):
    user_id: str
    max_tokens: NotRequired[int]
    """The most text to return"""
    project: NotRequired[str]
    """The project's name or git remote"""
    cwd: NotRequired[str]
    """A folder to detect the project and its environment in"""


class UserProfileOutputFactsItem(TypedDict):
    observation_date: str
    """When it happened or was said"""
    origin: Literal["person", "tool", "model", "rule"]
    source: str | None
    session_id: str | None
    text: str
    """Their own sentence, with … for a part that was replaced"""
    memory_id: str
    """The message that it is from"""


class UserProfileOutput(TypedDict):
    text: str
    """For a prompt. Empty when nothing is known"""
    facts: list[UserProfileOutputFactsItem]
    warnings: NotRequired[list[Warning]]


class WhoamiInput(TypedDict):
    project: NotRequired[str]
    """Needed only by a token that is limited to several"""


class WhoamiOutput(TypedDict):
    name: str
    role: Literal["reader", "agent", "maintainer"]
    policy: Literal["solo", "team"]
    projects: list[str] | None
    """The only ones that it may see. null for all"""
    local: bool
    """Whether calls may name folders on this computer"""
    warnings: NotRequired[list[Warning]]
