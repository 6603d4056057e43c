import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Outcome } from "../../core/records/exposure.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { isPassing, isPause, type TaskFailure } from "../../core/records/task.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { recordProblem } from "../outcomes/record-problem.ts";
import { reportOutcome } from "../outcomes/report-outcome.ts";
import { chooseStrategies, type Occasion } from "./choose-strategies.ts";
import { describeTask, taskFacts } from "./task-conditions.ts";

export interface AttemptOutcome {
  /** The ids of the lessons whose strategies were applied. */
  followed: readonly string[];
  failure: TaskFailure | undefined;
  user_id: string | null;
  /** The loop runs with a maintainer's role. */
  verified: boolean;
}

/**
 * Writes an attempt's outcome back to the strategies that shaped it, and to those that it was held out from, and
 * returns the former as they now stand. A strategy that could not be applied was not tried, so it isn't exposed.
 */
export async function creditStrategies(
  outer: Context,
  occasion: Occasion,
  { followed, failure, user_id, verified }: AttemptOutcome,
): Promise<StoredLesson[]> {
  const { task, project, session_id } = occasion;
  const tried = (await chooseStrategies(outer, occasion)).filter(
    ({ lesson, offer }) =>
      !isPause(lesson.strategy?.name) && (offer.arm !== "shown" || followed.includes(lesson.id)),
  );
  if (tried.length === 0) return [];
  return atGate(outer, async (context) => {
    const receipt = newId("rcp");
    await recordProblem(context, {
      ...{ receipt, session_id, user_id, kind: "query", project_id: project.id, blocked: [] },
      query: describeTask(task),
      environment: { project: project.name, ...taskFacts(task) },
      at: context.now().toISOString(),
      offers: tried.map(({ offer }) => offer),
    });
    const lessons = tried.map(({ lesson }) => lesson);
    const outcome = outcomeOf(failure, lessons);
    const credits = await reportOutcome(context, { receipt, outcome, followed, verified, observed: true });
    return credits.filter(({ arm }) => arm === "shown").map(({ lesson }) => lesson);
  });
}

/** A fresh credential has failed only if it is refused in its turn. */
function outcomeOf(failure: TaskFailure | undefined, lessons: readonly StoredLesson[]): Outcome {
  if (!failure) return "succeeded";
  const isAtFault = ({ origin, strategy }: StoredLesson): boolean =>
    origin === "rule" ? strategy?.param === failure.param : !isPassing(failure.cause);
  return lessons.some(isAtFault) ? "deviated" : "outage";
}
