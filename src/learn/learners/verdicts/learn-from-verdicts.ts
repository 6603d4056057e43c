import { matchQuery } from "../../../advice/index.ts";
import type { Context } from "../../../core/context.ts";
import type { Verdict } from "../../../core/records/case.ts";
import { count } from "../../../core/wording.ts";
import { type Proposal, propose, queryOf, reportContradiction } from "../../../gate/index.ts";
import {
  groupBy,
  hasSucceeded,
  type JudgedRun,
  judgedRuns,
  MOST_VERDICTS,
  RECURRING,
  sessionsOf,
} from "../../../memory/index.ts";
import { SEVERAL_PROJECTS } from "../../drafting/widen.ts";
import { standingWords } from "../../propose-derived.ts";
import { type Finding, projectFindings, sharedFindings } from "./verdict-drafts.ts";

/** Drafts again the lessons on each class of task and each approach that has a new verdict. */
export async function learnFromVerdicts(context: Context, news: readonly Verdict[]): Promise<Proposal[]> {
  const proposals: Proposal[] = [];
  for (const [subject, fresh] of groupBy(news, (verdict) => [verdict.subject])) {
    for (const project_id of new Set(fresh.map((verdict) => verdict.project_id))) {
      const verdicts = await context.store.cases.verdicts({ project_id, subject }, MOST_VERDICTS);
      const runs = canTeach(subject, verdicts) ? await judgedRuns(context, verdicts) : [];
      for (const finding of projectFindings(subject, project_id, runs)) {
        proposals.push(...(await settle(context, finding, runs)));
      }
    }
    proposals.push(...(await learnForAll(context, subject)));
  }
  return proposals;
}

async function learnForAll(context: Context, subject: string): Promise<Proposal[]> {
  const verdicts = await context.store.cases.verdicts({ subject }, MOST_VERDICTS);
  const projects: string[] = [];
  for (const id of new Set(verdicts.flatMap(({ project_id }) => project_id ?? []))) {
    const lesson = await context.store.lessons.byKey(id, subject);
    if (lesson && lesson.status !== "rejected") projects.push(id);
  }
  if (projects.length < SEVERAL_PROJECTS) return [];
  const runs = await judgedRuns(context, verdicts);
  const proposals: Proposal[] = [];
  for (const finding of sharedFindings(subject, projects, runs))
    proposals.push(...(await settle(context, finding, runs)));
  return proposals;
}

/** Spares reading the steps of runs that are too few to make a lesson. */
function canTeach(subject: string, verdicts: readonly Verdict[]): boolean {
  return subject.startsWith("task:")
    ? sessionsOf(verdicts.filter(hasSucceeded)) >= RECURRING
    : !verdicts.every(hasSucceeded);
}

/** Proposes a finding with the runs that it answers. One that fits only some of its cases is refused, and that is said. */
async function settle(
  context: Context,
  { draft, unexplained }: Finding,
  runs: readonly JudgedRun[],
): Promise<Proposal[]> {
  if (unexplained.length > 0) {
    await refuse(context, draft, unexplained);
    return [];
  }
  const content = await standingWords(context, draft);
  const missed = runs.filter((run) => matchQuery(content, queryOf(content, run)) === 0);
  const missedIds = new Set(missed.flatMap((run) => [run, ...run.steps].map(({ memory_id }) => memory_id)));
  const sources = draft.sources.filter(({ memory_id = "" }) => !missedIds.has(memory_id));
  if (sessionsOf(sources) < (content.kind === "taboo" ? 1 : RECURRING)) return [];
  return [await propose(context, { ...draft, content, sources })];
}

async function refuse(
  context: Context,
  draft: Finding["draft"],
  against: readonly JudgedRun[],
): Promise<void> {
  const standing = await context.store.lessons.byKey(draft.project_id, draft.key);
  if (standing?.kind === "taboo") {
    for (const { session_id, memory_id } of against) {
      await reportContradiction(context, standing.id, { session_id, memory_id, shows: "success" });
    }
  }
  context.warn({
    code: "lesson_refused",
    message: `A ${draft.content.kind} was not proposed: it holds in ${count(sessionsOf(draft.sources), "session")} and not in ${sessionsOf(against)}, and no recorded fact tells them apart. Record each run's environment.`,
  });
}
