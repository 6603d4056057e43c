import { type Context, inTransaction } from "../../core/context.ts";
import { canonicalJson } from "../../core/digest.ts";
import { newId } from "../../core/ids.ts";
import type { NewRun, RunChanges } from "../../core/ports/run-records.ts";
import type { Project } from "../../core/records/project.ts";
import type { RecordedRun, Run } from "../../core/records/run.ts";
import { withoutBuried } from "../erasure/tombstones.ts";
import { rememberFacts } from "../project-facts.ts";
import { resolveProject } from "../resolve-project.ts";
import { appendEvents } from "./append-events.ts";
import { findRun } from "./find-run.ts";
import { type FreshEvent, newEvents } from "./new-events.ts";
import { nextRevision, RUNS_LOCK } from "./next-revision.ts";
import { screenEvent, screenRun } from "./screen-run.ts";

/** Whose a new run is. A `project` of null means none; left out, it is the one that the run reveals. */
export interface RunOverrides {
  project?: Project | null | undefined;
  user_id?: string | null | undefined;
  agent_id?: string | null | undefined;
}

export interface Recording {
  /** Undefined when the run only replayed what other sessions hold, so that nothing was stored. */
  id: string | undefined;
  change: "created" | "updated" | "none";
  /** Calls that were not stored before. */
  tool_calls: number;
  /** Failures that were not stored before. A call with no result has not failed. */
  failed_calls: number;
}

/** Stores what is new in a run, or in its next part, atomically. Recording the same events again adds nothing. */
export function recordRun(outer: Context, given: Run, overrides: RunOverrides = {}): Promise<Recording> {
  const whole = screenRun(given);
  return inTransaction(outer, async (context) => {
    await context.store.lock(RUNS_LOCK);
    const known = await findRun(context, whole);
    const run = await withoutBuried(context, whole);
    if (!run) return { id: known?.id, change: "none", ...countCalls([]) };
    const fresh = await freshEvents(context, run, known);
    const changes = known ? changesTo(known, run, fresh.length > 0) : {};
    const unchanged = known ? Object.keys(changes).length === 0 : run.events.length > 0;
    if (fresh.length === 0 && unchanged) return { id: known?.id, change: "none", ...countCalls([]) };

    const stored = known ?? (await createRun(context, run, overrides));
    const memoryIds = await appendEvents(context, stored, fresh, run.started_at);
    const taskAt = fresh.findIndex(({ event }) => event.type === "message" && event.text === run.task);
    await context.store.runs.update(stored.id, {
      ...changes,
      revision: known ? await nextRevision(context) : stored.revision,
      last_key: fresh.findLast(({ completes }) => !completes)?.event.key,
      task_memory_id: known?.task ? undefined : memoryIds[taskAt],
    });
    await rememberEnvironment(context, stored, run);
    return { id: stored.id, change: known ? "updated" : "created", ...countCalls(fresh) };
  });
}

async function freshEvents(context: Context, run: Run, known?: RecordedRun): Promise<FreshEvent[]> {
  // A hook may report a subagent's call as the session's own, so keys are compared across its threads.
  const siblings = run.named_by ? [known] : await context.store.runs.bySession(run.session_id);
  const siblingIds = siblings.flatMap((sibling) => sibling?.id ?? []);
  return (await newEvents(context, run, siblingIds))
    .map((fresh) => ({ ...fresh, event: screenEvent(fresh.event) }))
    .filter(({ event }) => event.type === "step" || event.text !== "");
}

async function createRun(context: Context, run: Run, overrides: RunOverrides): Promise<NewRun> {
  const project =
    overrides.project === undefined ? await resolveProject(context, run.project, "write") : overrides.project;
  const created: NewRun = {
    id: newId("run"),
    session_id: run.session_id,
    thread: run.thread ?? "",
    label: run.label ?? null,
    source: run.source,
    task: run.task,
    task_class: run.task_class,
    approach: run.approach,
    outcome: run.outcome,
    environment: run.environment,
    started_at: run.started_at ?? context.now().toISOString(),
    revision: await nextRevision(context),
    project_id: project?.id ?? null,
    user_id: overrides.user_id ?? null,
    agent_id: overrides.agent_id ?? null,
  };
  await context.store.runs.insert(created);
  return created;
}

/** A verdict can come at any time. The task and the environment are only filled in along with new events. */
function changesTo(known: RecordedRun, run: Run, grew: boolean): RunChanges {
  const environment = { ...known.environment, ...run.environment };
  return {
    ...(run.outcome !== "unknown" && run.outcome !== known.outcome && { outcome: run.outcome }),
    ...(grew && known.task === "" && { task: run.task }),
    ...(grew && canonicalJson(environment) !== canonicalJson(known.environment) && { environment }),
  };
}

async function rememberEnvironment(context: Context, stored: NewRun | RecordedRun, run: Run): Promise<void> {
  if (stored.project_id === null || Object.keys(run.environment).length === 0) return;
  const project = await context.store.projects.get(stored.project_id);
  const observedAt = run.events.findLast((event) => event.at)?.at ?? stored.started_at;
  if (project) await rememberFacts(context, project, run.environment, observedAt);
}

function countCalls(fresh: readonly FreshEvent[]): Pick<Recording, "tool_calls" | "failed_calls"> {
  return {
    tool_calls: fresh.filter(({ event, completes }) => event.type === "step" && !completes).length,
    failed_calls: fresh.filter(({ event }) => event.type === "step" && !event.ok && !event.pending).length,
  };
}
