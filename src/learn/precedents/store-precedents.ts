import { isAbsolutePath } from "../../conditions/index.ts";
import { type Context, inTransaction } from "../../core/context.ts";
import type { OwnerFilter } from "../../core/records/owner.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import { type RecordedRun, wasJudgedWrong } from "../../core/records/run.ts";
import { followFailures, type Story } from "./follow-failures.ts";
import { precedentOf } from "./precedent-of.ts";
import { evidenceOf } from "./reason-to-hold.ts";

/** Raise it when runs would give other precedents than before, and the next consolidation reads them all again. */
const VERSION = 7;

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
  // In a run that a model told, the calls and their output may be made up.
  const [first] = await store.memories.get(steps.slice(0, 1).map(({ memory_id }) => memory_id));
  const met = first?.origin === "model" ? [] : stories.map((story) => precedentOf(run, story, evidence));
  await store.precedents.replace(run.id, wasJudgedWrong(run.outcome) ? met.map(withoutFix) : met);

  for (const use of await store.precedents.usesIn(run.session_id)) {
    const same = stories.filter(({ diagnostic }) => diagnostic.key === use.key);
    const outcome = outcomeOf(same.findLast(({ failures }) => failures[0].step.at <= use.at) ?? same[0]);
    if (outcome !== null && outcome !== use.outcome) await store.precedents.setOutcome({ ...use, outcome });
  }
}

/** In a run that was judged failed, a call that passed proves no fix. The failure still happened, and is counted. */
function withoutFix<Met extends Precedent>(met: Met): Met {
  return {
    ...met,
    ending: "unexplained",
    deeds: [],
    detour: undefined,
    proof: undefined,
    dropped: [],
    added: [],
  };
}

/** A precedent helped if the session's very next try got past the diagnostic. */
function outcomeOf(story: Story | undefined): "helped" | "failed" | null {
  if (story && story.failures.length > 1) return "failed";
  return story?.proof ? "helped" : null;
}
