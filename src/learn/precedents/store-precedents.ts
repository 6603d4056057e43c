import { isAbsolutePath } from "../../conditions/index.ts";
import type { Context } from "../../core/context.ts";
import type { Precedent } from "../../core/records/precedent.ts";
import { type RecordedRun, type RecordedStep, wasJudgedWrong } from "../../core/records/run.ts";
import { followFailures, type Story } from "./follow-failures.ts";
import { precedentOf } from "./precedent-of.ts";
import { evidenceOf } from "./reason-to-hold.ts";

/** Raise it when runs would give other precedents than before, and the next consolidation reads them all again. */
const VERSION = 8;

/** Names the mark of how far runs have been read for precedents. */
export const PRECEDENTS_READ = `precedents_read:${VERSION}`;

/** Stores a run's precedents in place of those that it had, and the outcomes of those that its session was shown. */
export async function storePrecedents(
  { store }: Context,
  run: RecordedRun,
  steps: readonly RecordedStep[],
): Promise<void> {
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
