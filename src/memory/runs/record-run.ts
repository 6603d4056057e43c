import { isFuture } from "../../core/clock.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import { canonicalJson, digest } from "../../core/digest.ts";
import { newId } from "../../core/ids.ts";
import type { EventMark, NewEvent, NewRun, RunChanges } from "../../core/ports/run-records.ts";
import type { Project } from "../../core/records/project.ts";
import { callText, type RecordedRun, type Run, type RunEvent } from "../../core/records/run.ts";
import { commonFacts, rememberFacts } from "../projects/project-facts.ts";
import { resolveProject } from "../projects/resolve-project.ts";
import { remoteShownBy } from "../projects/shown-remote.ts";
import { appendMemories, type MemoryDraft } from "../retain/append-memories.ts";
import { withoutBuried } from "../retain/tombstones.ts";
import { callFingerprint, fingerprintsOf } from "./call-fingerprint.ts";
import { findMisreadings, type Misreading, retractMisread } from "./misreadings.ts";
import { screenEvent, screenRun } from "./screen-run.ts";

/** Whose a new run is. A `project` of null means none; left out, it is the one that the run reveals. */
export interface RunOverrides {
  project?: Project | null | undefined;
  user_id?: string | null | undefined;
  agent_id?: string | null | undefined;
  /** A model gave this account of the run, so every word of it is the model's, the tools' output included. */
  told_by_model?: boolean;
  /** It was read from the host's own transcript, and replaces whatever is stored of it that says otherwise. */
  corrects?: boolean;
}

export interface Recording {
  /** Undefined when the run only replayed what other sessions hold, so that nothing was stored. */
  id: string | undefined;
  change: "created" | "updated" | "none";
  /** Calls that were not stored before. */
  tool_calls: number;
  /** Failures that were not stored before. A call that was aborted, or has no result, has not failed. */
  failed_calls: number;
}

/** Stores what is new in a run, or in its next part, atomically. Recording the same events again adds nothing. */
export function recordRun(outer: Context, given: Run, overrides: RunOverrides = {}): Promise<Recording> {
  const screened = withoutFutureDates(outer, screenRun(given));
  return inTransaction(outer, async (context) => {
    await context.store.lock(RUNS_LOCK);
    const whole = await apartFromOthers(context, screened);
    const found = await findRun(context, whole);
    const run = await withoutBuried(context, whole);
    if (!run) return { id: found?.id, change: "none", ...countCalls([]) };
    const misread = found && overrides.corrects ? await findMisreadings(context, run, found.id) : [];
    const known = found && misread.length > 0 ? await withoutMisread(context, found, misread) : found;
    const fresh = inPlaceOf(misread, await freshEvents(context, run, known));
    const changes = known ? changesTo(known, run, fresh.length > 0) : {};
    const unchanged = known ? Object.keys(changes).length === 0 : run.events.length > 0;
    if (fresh.length + misread.length === 0 && unchanged)
      return { id: known?.id, change: "none", ...countCalls([]) };

    const stored = known ?? (await createRun(context, run, overrides));
    const memoryIds = await appendEvents(context, stored, fresh, run.started_at, overrides);
    const taskAt = fresh.findIndex(({ event }) => event.type === "message" && event.text === run.task);
    await context.store.runs.update(stored.id, {
      ...changes,
      revision: known ? await nextRevision(context) : stored.revision,
      last_key: fresh.findLast(({ completes, corrects }) => !completes && !corrects)?.event.key,
      task_memory_id: known?.task ? undefined : memoryIds[taskAt],
    });
    await rememberEnvironment(context, stored, run, lastDateOf(given));
    return { id: stored.id, change: known ? "updated" : "created", ...countCalls(fresh) };
  });
}

/** The run as it stands once they are taken out: its task may have been among them. */
async function withoutMisread(
  context: Context,
  run: RecordedRun,
  misread: Misreading[],
): Promise<RecordedRun> {
  await retractMisread(
    context,
    run,
    misread.map(({ memory_id }) => memory_id),
  );
  return (await context.store.runs.get([run.id]))[0] ?? run;
}

function inPlaceOf(misread: readonly Misreading[], fresh: readonly FreshEvent[]): FreshEvent[] {
  const byKey = new Map(misread.map((each) => [each.key, each]));
  return fresh.map((each) => ({ ...each, corrects: byKey.get(each.event.key) }));
}

/** A date in the future would outrank everything until then, so it counts as no date. */
function withoutFutureDates(context: Context, run: Run): Run {
  const isWrong = (at: string | undefined): boolean => at !== undefined && isFuture(at, context.now());
  const wrong = [run.started_at, ...run.events.map(({ at }) => at)].find(isWrong);
  if (wrong === undefined) return run;
  context.warn({
    code: "date_in_future",
    message: `A run is dated ${wrong.slice(0, 10)}, which is in the future, so it is dated now. Check the clock that dated it.`,
  });
  const { started_at, ...undated } = run;
  return {
    ...(isWrong(started_at) ? undated : run),
    events: run.events.map(({ at, ...event }) =>
      at === undefined || isWrong(at) ? event : { ...event, at },
    ),
  };
}

function lastDateOf({ events, started_at }: Run): string | undefined {
  return events.findLast(({ at }) => at)?.at ?? started_at;
}

/** Two users may give the same session id. The later one's events go in a thread of their own, and so stay theirs. */
async function apartFromOthers({ store }: Context, run: Run): Promise<Run> {
  const { viewer } = store;
  if (viewer === undefined) return run;
  const holder = await store.seenBy(undefined).runs.byThread(run.session_id, run.thread ?? "");
  if (!holder || holder.user_id === viewer) return run;
  return { ...run, thread: `${run.thread ?? ""}@${digest(viewer).slice(0, 16)}` };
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
    overrides.project === undefined
      ? await resolveProject(context, { ...run.project, shown_remote: remoteShownBy(run) }, "write")
      : overrides.project;
  const created: NewRun = {
    id: newId("run"),
    session_id: run.session_id,
    thread: run.thread ?? "",
    label: run.label ?? null,
    top_folder: run.project.path,
    start_folder: run.project.folder,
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

async function rememberEnvironment(
  context: Context,
  stored: NewRun | RecordedRun,
  run: Run,
  at: string | undefined,
): Promise<void> {
  if (stored.project_id === null || Object.keys(run.environment).length === 0) return;
  const project = await context.store.projects.get(stored.project_id);
  await rememberFacts(
    context,
    project ?? null,
    commonFacts(stored.user_id, run.environment),
    at ?? stored.started_at,
  );
}

function countCalls(fresh: readonly FreshEvent[]): Pick<Recording, "tool_calls" | "failed_calls"> {
  return {
    tool_calls: fresh.filter(
      ({ event, completes, corrects }) => event.type === "step" && !completes && !corrects,
    ).length,
    failed_calls: fresh.filter(
      ({ event }) => event.type === "step" && !event.ok && !event.aborted && !event.pending,
    ).length,
  };
}

/** The stored run that `run` repeats or continues. One with no id of its own is recognised by what happened in it. */
async function findRun(context: Context, run: Run): Promise<RecordedRun | undefined> {
  const { runs } = context.store;
  const same = await runs.byThread(run.session_id, run.thread ?? "");
  if (same || !run.named_by) return same;
  for (const candidate of await runs.overlapping(run.events.map((event) => event.key))) {
    if (run.named_by === "task" && candidate.session_id !== run.session_id) continue;
    if (await resultsAgree(context, run, candidate)) return candidate;
  }
  return undefined;
}

/** Keys cover what was said and called. Two runs can share all of that and still have got different results. */
async function resultsAgree({ store }: Context, run: Run, stored: RecordedRun): Promise<boolean> {
  const results = run.events.flatMap((event) => (event.type === "step" && !event.pending ? [event] : []));
  const marks = await store.runs.marks(
    [stored.id],
    results.map((step) => step.key),
  );
  const memoryIds = new Map(marks.filter((mark) => !mark.pending).map((mark) => [mark.key, mark.memory_id]));
  const steps = new Map((await store.runs.steps(stored.id)).map((step) => [step.memory_id, step]));
  const silent = [...steps.values()].flatMap(({ output, memory_id }) => (output === "" ? memory_id : []));
  const pruned = new Set(
    (await store.memories.get(silent)).flatMap(({ id, metadata }) => (metadata.pruned ? id : [])),
  );
  return results.every((result) => {
    const step = steps.get(memoryIds.get(result.key) ?? "");
    if (!step) return true;
    return (
      step.ok === result.ok && (pruned.has(step.memory_id) || step.output === screenEvent(result).output)
    );
  });
}

type RunOwner = Pick<RecordedRun, "id" | "source" | "session_id" | "project_id" | "user_id" | "agent_id">;

/**
 * Writes screened events at the end of a run, each as a memory, and returns the memories' ids. An event with no
 * time takes that of the one before it, or `since`. A call that gains its result moves to the end, where
 * readers look for what is new. One that corrects another takes its place.
 */
async function appendEvents(
  context: Context,
  run: RunOwner,
  fresh: readonly FreshEvent[],
  since: string | undefined,
  { told_by_model }: RunOverrides,
): Promise<string[]> {
  const { runs } = context.store;
  const { id: run_id, source, session_id, project_id, user_id, agent_id } = run;
  const drafts: MemoryDraft[] = [];
  const rows: NewEvent[] = [];
  let position = fresh.reduce(
    (last, { corrects }) => Math.max(last, corrects?.position ?? 0),
    await runs.lastPosition(run_id),
  );
  let at = since;

  for (const { event, completes, corrects } of fresh) {
    const earlier = completes ?? corrects;
    const id = newId("mem");
    const content = contentOf(event);
    at = event.at ?? at;
    drafts.push({
      id,
      source,
      session_id,
      project_id,
      user_id,
      agent_id,
      observation_date: at,
      derived_from: earlier && [earlier.memory_id],
      ...content,
      origin: told_by_model ? "model" : content.origin,
    });
    rows.push({
      run_id,
      memory_id: id,
      position: corrects?.position ?? ++position,
      key: event.key,
      fingerprint: fingerprintsOf(event)[0] ?? null,
      pending: isPending(event),
      ...(event.type === "step" && {
        step: { output_from: content.text.length - event.output.length, ...event },
      }),
    });
  }
  await appendMemories(context, drafts);
  await runs.removeEvents(fresh.flatMap(({ completes }) => completes?.memory_id ?? []));
  await runs.addEvents(rows);
  return rows.map((row) => row.memory_id);
}

function contentOf(event: RunEvent): MemoryDraft {
  if (event.type === "message") {
    const origin = event.role === "user" ? "person" : "model";
    return { kind: "episode", text: event.text, role: event.role, origin };
  }
  const { tool, ok, aborted, output } = event;
  return {
    kind: "episode",
    text: output === "" ? callText(event) : `${callText(event)}\n${output}`,
    role: "tool",
    origin: "tool",
    metadata: { tool, ok, ...(aborted && { aborted }) },
  };
}

interface FreshEvent {
  event: RunEvent;
  /** The stored call that had no result until this event. */
  completes?: EventMark;
  /** What was stored in its place. */
  corrects?: Misreading | undefined;
}

/** The events of `run` that neither the runs `siblingIds` nor, by fingerprint, any other session holds yet. */
async function newEvents(context: Context, run: Run, siblingIds: string[]): Promise<FreshEvent[]> {
  const { runs, memories } = context.store;
  const events = oncePerKey(run.events);
  const keys = events.map((event) => event.key);
  const fingerprints = events.flatMap(fingerprintsOf);
  const byKey = new Map((await runs.marks(siblingIds, keys)).map((mark) => [mark.key, mark]));
  const replayed = new Map(
    (await runs.marksByFingerprint(fingerprints)).map((mark) => [mark.fingerprint, mark]),
  );

  // A copy starts at the beginning, so what was said before another session's call is that session's too.
  const lastCopied = events.findLastIndex(
    (event) => !byKey.has(event.key) && replayed.has(callFingerprint(event) ?? ""),
  );

  const fresh: FreshEvent[] = [];
  for (const [index, event] of events.entries()) {
    if (event.type === "message" && index < lastCopied) continue;
    const mark = byKey.get(event.key) ?? fingerprintsOf(event).flatMap((name) => replayed.get(name) ?? [])[0];
    if (!mark) fresh.push({ event });
    else if (mark.pending && !isPending(event)) {
      const [call] = await memories.get([mark.memory_id]);
      if (call?.state === "visible") fresh.push({ event, completes: mark });
    }
  }
  return fresh;
}

function isPending(event: RunEvent): boolean {
  return event.type === "step" && event.pending === true;
}

function oncePerKey(events: readonly RunEvent[]): RunEvent[] {
  const byKey = new Map<string, RunEvent>();
  for (const event of events) {
    const earlier = byKey.get(event.key);
    if (!earlier || isPending(earlier)) byKey.set(event.key, event);
  }
  return [...byKey.values()];
}

/** Held by every transaction that changes a run, so that revisions become visible in order. */
export const RUNS_LOCK = "runs";

const LAST_REVISION = "runs.revision";

/** A revision that no run has had, not even an erased one. The caller holds `RUNS_LOCK`. */
export async function nextRevision({ store }: Context): Promise<number> {
  const revision = ((await store.state.get<number>(LAST_REVISION)) ?? 0) + 1;
  await store.state.set(LAST_REVISION, revision);
  return revision;
}
