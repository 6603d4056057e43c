import { DAY, HOUR, MINUTE } from "../../core/clock.ts";
import { type Context, inTransaction, seenBy } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { EventMark } from "../../core/ports/run-records.ts";
import type { HeldTrace, Span } from "../../core/records/span.ts";
import { resolveProject } from "../projects/resolve-project.ts";
import { retractMisread } from "../runs/misreadings.ts";
import { nextRevision, type Recording, RUNS_LOCK, recordRun } from "../runs/record-run.ts";
import { eventsOfTrace } from "./events-of-trace.ts";
import { screenSpan } from "./screen-span.ts";

/** How long after its last span a trace waits for its root, keeps its spans, and is remembered at all. */
const PATIENCE = { waiting: 10 * MINUTE, recorded: HOUR, closed: 7 * DAY };
const PAGE = 200;

export interface SpanBatch {
  spans: readonly Span[];
  /** The ids of traces of which no more will come, as at the end of a file. */
  ended?: readonly string[] | undefined;
  /** These override what the spans say. */
  project?: string | undefined;
  user_id?: string | null | undefined;
}

export type TraceRecording = Omit<Recording, "id"> & { id?: string | undefined; session_id: string };

/**
 * Stores spans, all or none. Whose a trace is often stands only on its root, which ends and so arrives last. Until then
 * its spans wait, out of everyone's sight. A span that comes twice adds nothing, and a late one takes its place in time.
 */
export function recordSpans(outer: Context, batch: SpanBatch): Promise<TraceRecording[]> {
  const { project, user_id, ended = [] } = batch;
  const idOf = (trace_id: string): string =>
    digest([trace_id, project ?? null, user_id ?? null]).slice(0, 32);
  const arrivals = new Map<string, Span[]>(ended.map((trace_id) => [idOf(trace_id), []]));
  const isEnded = new Set(arrivals.keys());
  for (const span of batch.spans) {
    const id = idOf(span.trace_id);
    const spans = arrivals.get(id) ?? [];
    const owner = {
      ...(project && { project }),
      ...(user_id !== undefined && { user_id: user_id ?? undefined }),
    };
    spans.push(screenSpan({ ...span, ...owner }));
    arrivals.set(id, spans);
  }

  return inTransaction(outer, async (context) => {
    await context.store.lock(RUNS_LOCK);
    const held = new Map(
      (await context.store.traces.get([...arrivals.keys()])).map((trace) => [trace.id, trace]),
    );
    const recordings: TraceRecording[] = [];
    for (const [id, spans] of arrivals) {
      const before = held.get(id);
      if (spans.length === 0 && before?.stage !== "waiting") continue;
      const trace = await joined(context, id, before, spans);
      const isOwned = trace.session_id !== null && trace.user_id !== null;
      const isDue = isEnded.has(id) || isOwned || trace.stage !== "waiting" || isWhole(trace.spans);
      if (isDue) recordings.push(...(await record(context, trace, before)));
      else await context.store.traces.save(trace);
    }
    return recordings;
  });
}

/** Records the traces whose root never came, and lets go of the spans of those that have been quiet for long. */
export async function settleTraces(outer: Context): Promise<void> {
  const before = (stage: HeldTrace["stage"]): string =>
    new Date(outer.now().getTime() - PATIENCE[stage]).toISOString();
  for (const stage of ["waiting", "recorded"] as const) {
    while ((await outer.store.traces.quiet(stage, before(stage), 1)).length > 0) {
      await inTransaction(outer, async (context) => {
        const { store } = context;
        await store.lock(RUNS_LOCK);
        for (const trace of await store.traces.quiet(stage, before(stage), PAGE))
          await (stage === "waiting" ? record(context, trace) : store.traces.save(closed(trace)));
      });
    }
  }
  if ((await outer.store.traces.quiet("closed", before("closed"), 1)).length > 0)
    await outer.store.traces.drop({ before: before("closed") });
}

/** The first project, session and user that a trace names stand. Its own id only stands in for a session. */
async function joined(
  context: Context,
  id: string,
  before: HeldTrace | undefined,
  arrived: readonly Span[],
): Promise<HeldTrace> {
  const spans = [
    ...new Map([...(before?.spans ?? []), ...arrived].map((span) => [span.span_id, span])).values(),
  ];
  const named = (field: "project" | "session_id" | "user_id", among = spans): string | null =>
    among.find((span) => span[field] !== undefined)?.[field] ?? null;
  // A trace may pass through other services. It belongs to the one that the agent works in.
  const name = named("project", spans.filter(showsWork));
  const project =
    !before?.project_id && name !== null ? await resolveProject(context, { name }, "write") : null;
  const session_id = before?.session_id ?? null;
  const isStandIn = session_id === null || session_id === spans[0]?.trace_id;
  return {
    id,
    project_id: before?.project_id ?? project?.id ?? null,
    session_id: isStandIn ? (named("session_id") ?? session_id) : session_id,
    user_id: before?.user_id ?? named("user_id"),
    stage: before && before.stage !== "waiting" ? "recorded" : "waiting",
    at: context.now().toISOString(),
    spans,
  };
}

/** Whether a span around all of the agent's work has ended. That of a service which one of its tools called is none. */
function isWhole(spans: readonly Span[]): boolean {
  const work = spans.filter(showsWork);
  const isAround = ({ start }: Span): boolean => work.length > 0 && work.every((each) => start <= each.start);
  return spans.some((span) => span.is_root || (span.is_entry && isAround(span)));
}

function showsWork({ ran, prompt, reply, asked, told }: Span): boolean {
  return [ran, prompt, reply, asked, told].some(Boolean);
}

/** All traces of one session, project and user make one run, since a mistake in one turn may be mended in the next. */
async function record(outer: Context, trace: HeldTrace, before?: HeldTrace): Promise<TraceRecording[]> {
  const { project_id, user_id, spans } = trace;
  const { events, task, void_keys: poorer } = eventsOfTrace(spans);
  // With spans missing, a tool's span may have been paired with another call's request. That reading goes too.
  const earlier = before?.stage === "recorded" ? eventsOfTrace(before.spans).events : [];
  const keys = new Set(events.map(({ key }) => key));
  const void_keys = [...poorer, ...earlier.flatMap(({ key }) => (keys.has(key) ? [] : key))];
  const outcome = spans.findLast((span) => span.outcome !== undefined)?.outcome;
  const [first] = events;
  const session_id = trace.session_id ?? (first ? (spans[0]?.trace_id ?? null) : null);
  await outer.store.traces.save({ ...trace, session_id, stage: "recorded" });
  if (!first || session_id === null) return [];

  const thread = threadOf(trace);
  const isRefiled = before && (before.session_id !== session_id || threadOf(before) !== thread);
  const misfiled = isRefiled ? await takeBack(outer, before) : [];
  const context = seenBy(outer, user_id);
  const project = project_id === null ? null : ((await context.store.projects.get(project_id)) ?? null);
  const recording = await recordRun(
    context,
    {
      ...{ task, events, void_keys, session_id, source: "otlp", started_at: first.at },
      ...{ outcome: outcome ?? "unknown", environment: {}, project: {} },
      thread,
    },
    { project, user_id, corrects: true },
  );
  if (recording.id !== undefined && recording.change === "updated")
    await context.store.runs.putInTimeOrder(recording.id);
  if (recording.id !== undefined && misfiled.length > 0) await tieToRun(context, misfiled, recording.id);
  return [{ ...recording, session_id }];
}

function threadOf({ project_id, user_id }: HeldTrace): string {
  return digest([project_id, user_id]).slice(0, 16);
}

/** Retracts what was recorded of a trace before it said whose it is. */
async function takeBack(outer: Context, trace: HeldTrace): Promise<EventMark[]> {
  if (trace.stage !== "recorded" || trace.session_id === null) return [];
  const context = seenBy(outer, trace.user_id);
  const { runs } = context.store;
  const run = await runs.byThread(trace.session_id, threadOf(trace));
  const keys = eventsOfTrace(trace.spans).events.map(({ key }) => key);
  const marks = run ? await runs.marks([run.id], keys) : [];
  if (!run || marks.length === 0) return [];
  const ids = marks.map(({ memory_id }) => memory_id);
  await retractMisread(context, run, ids);
  // Its cases quote these calls, and erasing their owner would no longer lead to this run.
  await context.store.lock(`cases:${run.id}`);
  await context.store.cases.replace(run.id, []);
  await runs.update(run.id, { revision: await nextRevision(context) });
  return marks;
}

/** Makes each retracted copy derive from the event that took its place, so that erasing its owner erases the copy too. */
async function tieToRun({ store }: Context, copies: readonly EventMark[], run_id: string): Promise<void> {
  const keys = copies.map(({ key }) => key);
  const events = new Map((await store.runs.marks([run_id], keys)).map((mark) => [mark.key, mark.memory_id]));
  const last = (await store.runs.memoryIds(run_id)).at(-1);
  await store.derivations.add(
    copies.flatMap(({ key, memory_id }) => {
      const source_id = events.get(key) ?? last;
      return source_id === undefined ? [] : { derived_id: memory_id, source_id };
    }),
  );
}

function closed(trace: HeldTrace): HeldTrace {
  return { ...trace, stage: "closed", spans: [] };
}
