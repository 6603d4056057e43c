import type { Context } from "../../core/context.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import type { LessonContent, LessonDraft } from "../../core/records/lesson-content.ts";
import { excerpt } from "../../core/wording.ts";
import {
  approachOf,
  counterRuns,
  isGiven,
  type JudgedRun,
  judgedRuns,
  MOST_VERDICTS,
} from "../../memory/index.ts";
import { citedCases } from "./cited-cases.ts";

const LONGEST_QUERY = 400;

/** For a lesson about a class of task or an approach: the judged runs that it cites, then those that speak against it. */
export async function verdictCases(context: Context, draft: LessonDraft): Promise<EvaluationCase[]> {
  const { content, project_id, sources } = draft;
  const { cases } = context.store;
  const kind = content.kind === "taboo" ? "approach:" : "task:";
  const verdicts = await cases.verdictsAt(sources.flatMap(({ memory_id }) => memory_id ?? []));
  const cited = await judgedRuns(
    context,
    verdicts.filter(({ subject }) => subject.startsWith(kind)),
  );
  const subject = cited[0]?.subject;
  if (subject === undefined) return citedCases(context, draft);

  const others = await cases.verdicts({ project_id: project_id ?? undefined, subject }, MOST_VERDICTS);
  const opposite = others.filter(({ outcome }) => (outcome === "succeeded") === (content.kind === "taboo"));
  const asCase = (expect: EvaluationCase["expect"], judged: JudgedRun): EvaluationCase => {
    const { environment, session_id, memory_id } = judged;
    return { expect, query: queryOf(content, judged), environment, session_id, memory_id };
  };
  return [
    ...cited.map((judged) => asCase("fire", judged)),
    ...counterRuns(content, cited, await judgedRuns(context, opposite)).map((judged) =>
      asCase("silent", judged),
    ),
  ];
}

/** What the run's agent would have asked about. A lesson doesn't quote a user's task, so that goes by its class. */
export function queryOf({ kind, trigger }: LessonContent, { run, subject }: JudgedRun): string {
  const filedUnder = run.user_id !== null && isGiven(subject) ? trigger?.tasks?.[0] : undefined;
  const parts = kind === "taboo" ? [approachOf(run)] : [run.task_class ?? filedUnder, run.task];
  return parts.flatMap((part) => (part ? excerpt(part, LONGEST_QUERY) : [])).join("\n");
}
