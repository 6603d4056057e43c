import { matchQuery } from "../../../advice/index.ts";
import type { Verdict } from "../../../core/records/case.ts";
import { count } from "../../../core/wording.ts";
import { queryOf } from "../../../gate/index.ts";
import {
  groupBy,
  hasSucceeded,
  type JudgedRun,
  judgedRuns,
  MOST_VERDICTS,
  RECURRING,
  sessionsOf,
} from "../../../memory/index.ts";
import { isOver } from "../../drafting/lifetimes.ts";
import { reachOf } from "../../drafting/standing.ts";
import { SEVERAL_PROJECTS } from "../../drafting/widen.ts";
import type { Evidence, Finding, Learner } from "../../learner.ts";
import { type Conclusion, projectConclusions, sharedConclusions } from "./conclusions.ts";

/** A playbook for each class of task that keeps succeeding, and a taboo for each approach that was judged wrong. */
export const verdicts: Learner = {
  name: "verdicts",
  version: "1",
  origin: "rule",
  substanceOf: reachOf,

  async *learn(evidence, news) {
    const judgements = news.runs.flatMap((run) => run.verdicts);
    for (const [subject, fresh] of groupBy(judgements, (verdict) => [verdict.subject])) {
      for (const project_id of new Set(fresh.map((verdict) => verdict.project_id))) {
        const known = await evidence.store.cases.verdicts({ project_id, subject }, MOST_VERDICTS);
        const runs = canTeach(subject, known) ? await judgedRuns(evidence, known) : [];
        for (const one of projectConclusions(subject, project_id, runs)) yield* settle(evidence, one, runs);
      }
      yield* learnForAll(evidence, subject);
    }
  },
};

async function* learnForAll(evidence: Evidence, subject: string): AsyncIterable<Finding> {
  const known = await evidence.store.cases.verdicts({ subject }, MOST_VERDICTS);
  const projects: string[] = [];
  for (const id of new Set(known.flatMap(({ project_id }) => project_id ?? []))) {
    const lesson = await evidence.store.lessons.byKey(id, subject);
    if (lesson && lesson.status !== "rejected") projects.push(id);
  }
  if (projects.length < SEVERAL_PROJECTS) return;
  const runs = await judgedRuns(evidence, known);
  for (const one of sharedConclusions(subject, projects, runs)) yield* settle(evidence, one, runs);
}

/** Spares reading the steps of runs that are too few to make a lesson. */
function canTeach(subject: string, known: readonly Verdict[]): boolean {
  return subject.startsWith("task:")
    ? sessionsOf(known.filter(hasSucceeded)) >= RECURRING
    : !known.every(hasSucceeded);
}

/** Drafts a conclusion with the runs that it answers. One that fits only some of its cases is refused, and that is said. */
async function* settle(
  evidence: Evidence,
  conclusion: Conclusion,
  runs: readonly JudgedRun[],
): AsyncIterable<Finding> {
  const { draft, unexplained } = conclusion;
  if (unexplained.length > 0) return yield* refuse(evidence, conclusion);
  if (
    draft.content.kind === "taboo" &&
    runs.every((run) => hasSucceeded(run) || metPastOutage(run, evidence.now()))
  )
    return;
  const content = await evidence.wordingOf(draft);
  const missed = runs.filter((run) => matchQuery(content, queryOf(content, run)) === 0);
  const missedIds = new Set(missed.flatMap((run) => [run, ...run.steps].map(({ memory_id }) => memory_id)));
  const sources = draft.sources.filter(({ memory_id = "" }) => !missedIds.has(memory_id));
  if (sessionsOf(sources) >= (content.kind === "taboo" ? 1 : RECURRING))
    yield { type: "draft", draft: { ...draft, sources } };
}

function metPastOutage({ outcome, attempts, at }: JudgedRun, now: Date): boolean {
  const error = attempts.findLast((attempt) => attempt.error)?.error;
  return outcome === "failed" && error !== undefined && isOver(error, at, now);
}

async function* refuse({ store }: Evidence, { draft, unexplained }: Conclusion): AsyncIterable<Finding> {
  const standing = await store.lessons.byKey(draft.project_id, draft.key);
  if (standing?.kind === "taboo") {
    for (const { session_id, memory_id } of unexplained)
      yield {
        type: "contradiction",
        lesson_id: standing.id,
        source: { session_id, memory_id, shows: "success" },
      };
  }
  const message = `A ${draft.content.kind} was not proposed: it holds in ${count(sessionsOf(draft.sources), "session")} and not in ${sessionsOf(unexplained)}, and no recorded fact tells them apart. Record each run's environment.`;
  yield { type: "warning", warning: { code: "lesson_refused", message } };
}
