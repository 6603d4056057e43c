import type { ProjectEvidence } from "../../calls/index.ts";
import { induceConditions, isAbsolutePath } from "../../conditions/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { excerpt } from "../../core/wording.ts";
import { keysNamedIn } from "../../memory/index.ts";
import { explain } from "./explain.ts";
import { followFailures, lastFailure, type Story } from "./follow-failures.ts";
import { evidenceOf, reasonToHold } from "./reason-to-hold.ts";

/** Raise it when runs would give other precedents than before, and the next consolidation reads them all again. */
const VERSION = 1;
const LONGEST_ERROR = 240;

/** Stores the precedents of each run that is new or has grown, and the outcomes of those that its session was shown. */
export async function storePrecedents(context: Context, filter: OwnerFilter): Promise<void> {
  const { state, runs } = context.store;
  const everywhere = `precedents_read:${VERSION}`;
  const mark = filter.project_id === undefined ? everywhere : `${everywhere}:${filter.project_id}`;
  const since = Math.max((await state.get<number>(everywhere)) ?? 0, (await state.get<number>(mark)) ?? 0);
  const news = await runs.changedSince(since, filter);
  for (const [done, run] of news.entries()) {
    await inTransaction(context, (inner) => readRun(inner, run));
    context.progress({ label: "Finding precedents", done: done + 1, total: news.length });
  }
  // Having read one user's, agent's or session's runs says nothing of the others'.
  const last = news.at(-1);
  if (last && (filter.user_id ?? filter.agent_id ?? filter.session_id) === undefined)
    await state.set(mark, last.revision);
}

async function readRun({ store }: Context, run: RecordedRun): Promise<void> {
  await store.lock(`cases:${run.id}`);
  const steps = await store.runs.steps(run.id);
  const stories = followFailures(steps);
  const project = run.project_id === null ? undefined : await store.projects.get(run.project_id);
  const evidence = evidenceOf(
    stories.length > 0 ? steps : [],
    project?.aliases.filter(isAbsolutePath) ?? [],
    run.environment,
  );
  // In a run that was judged failed, a call that passed proves no fix.
  const isEvidence = run.outcome === "succeeded" || run.outcome === "unknown";
  await store.precedents.replace(
    run.id,
    isEvidence ? stories.map((story) => precedentOf(run, story, evidence)) : [],
  );

  for (const use of await store.precedents.usesIn(run.session_id)) {
    const met = stories.filter(({ diagnostic }) => diagnostic.key === use.key);
    const outcome = outcomeOf(met.findLast(({ failures }) => failures[0].step.at <= use.at) ?? met[0]);
    if (outcome !== null && outcome !== use.outcome) await store.precedents.setOutcome({ ...use, outcome });
  }
}

/** A precedent helped if the session's very next try got past the diagnostic. */
function outcomeOf(story: Story | undefined): "helped" | "failed" | null {
  if (story && story.failures.length > 1) return "failed";
  return story?.proof ? "helped" : null;
}

function precedentOf(
  run: RecordedRun,
  story: Story,
  evidence: ProjectEvidence,
): Precedent & { memory_ids: string[] } {
  const { diagnostic, failures } = story;
  const { key, wording, about, names, file, line } = diagnostic;
  const { step, invocations } = failures[0];
  const { done, ...explanation } = explain(story);
  const precedent: Precedent = {
    id: `pre_${digest([step.memory_id, key, wording, file ?? ""]).slice(0, 16)}`,
    run_id: run.id,
    session_id: run.session_id,
    project_id: run.project_id,
    user_id: run.user_id,
    memory_id: step.memory_id,
    at: step.at,
    ...{ key, wording, about, names, file },
    ...explanation,
    held: null,
    error: excerpt(line, LONGEST_ERROR),
    programs: [...new Set(invocations.map(({ program }) => program))],
    failures: failures.length,
    must: [],
  };
  const quoted = [step, lastFailure(story).step, ...done, story.proof?.step];
  const memory_ids = [...new Set(quoted.flatMap((each) => each?.memory_id ?? []))];
  if (precedent.ending === "unexplained") return { ...precedent, memory_ids };
  const held = reasonToHold(precedent, story, done, evidence);
  return { ...precedent, held, must: conditionsOf(precedent, run), memory_ids };
}

/** The run's facts that the error or the fix speaks of, such as its package manager or a dependency's version. */
function conditionsOf({ error, deeds, proof }: Precedent, { environment }: RecordedRun): string[] {
  const texts = deeds.map((deed) => (deed.did === "edit" ? deed.hunk : deed.call));
  const relevant = keysNamedIn([error, ...texts, proof?.call ?? ""], environment);
  if (relevant.length === 0) return [];
  return induceConditions({ worked: [environment], failed: [], relevant, given: [] })?.must ?? [];
}
