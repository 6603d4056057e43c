import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Exposure, Outcome, Problem } from "../../core/records/exposure.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { type Credit, creditOutcome, type OutcomeReport } from "./credit-outcome.ts";

export interface TaskOutcome extends Pick<OutcomeReport, "verified" | "observed"> {
  /** One request for lessons. Without it, the outcome is that of the whole session. */
  receipt?: string | undefined;
  session_id?: string | undefined;
  outcome: Outcome;
  /** Which of the lessons shown were followed: all (the default), none, or those with these ids. */
  followed?: boolean | readonly string[] | undefined;
  steps?: number | undefined;
  note?: string | undefined;
}

export interface TaskCredit extends Credit {
  arm: Exposure["arm"];
}

/** Credits a task's outcome to every lesson that it was shown or held out from. */
export function reportOutcome(context: Context, task: TaskOutcome): Promise<TaskCredit[]> {
  return atGate(context, async (inner) => {
    await expireDue(inner);
    const { store } = inner;
    const { outcome, verified, observed, note, followed = true } = task;
    const isFollowed = (id: string): boolean =>
      typeof followed === "boolean" ? followed : followed.includes(id);
    const problems = await problemsOf(inner, task);

    const credits: TaskCredit[] = [];
    for (const { lesson_id, version, release_id, arm, session_id } of await exposuresOf(
      inner,
      task,
      problems,
    )) {
      const lesson = await store.lessons.get(lesson_id, version);
      // Restoring a lesson resets its counters, so an outcome from before that counts for nothing.
      if (lesson?.release_id !== release_id) continue;
      const report = {
        session_id,
        outcome,
        verified,
        observed,
        note,
        followed: arm === "shown" && isFollowed(lesson_id),
      };
      credits.push({ ...(await creditOutcome(inner, lesson, report)), arm });
    }
    for (const problem of problems.filter((each) => verified || each.outcome === null)) {
      await store.exposures.settleProblem(problem.receipt, {
        outcome,
        followed: problem.offers.some((offer) => offer.arm === "shown" && isFollowed(offer.lesson_id)),
        steps: task.steps ?? problem.steps,
      });
    }
    return credits;
  });
}

async function problemsOf(
  { store, warn }: Context,
  { receipt, session_id }: TaskOutcome,
): Promise<Problem[]> {
  if (receipt === undefined && session_id === undefined) {
    throw new HardwonError(
      "invalid_input",
      "receipt or session_id: one is required.",
      "playbook_recall returns a receipt.",
    );
  }
  const problems = await store.exposures.problems(receipt === undefined ? { session_id } : { receipt });
  if (problems.length > 0) return problems;
  if (receipt !== undefined) {
    throw new HardwonError(
      "not_found",
      `There is no receipt ${receipt}.`,
      "Pass the one that playbook_recall returned.",
    );
  }
  warn({
    code: "no_exposure",
    message: `Session ${session_id} never asked for lessons, so there is nothing to credit.`,
  });
  return [];
}

async function exposuresOf(
  { store }: Context,
  { receipt }: TaskOutcome,
  problems: Problem[],
): Promise<Exposure[]> {
  const [first] = problems;
  if (!first) return [];
  const offered = new Set(problems.flatMap((problem) => problem.offers.map((offer) => offer.release_id)));
  const exposures = await store.exposures.list({ session_id: first.session_id });
  return exposures.filter(
    (each) => each.arm !== "unoffered" && (receipt === undefined || offered.has(each.release_id)),
  );
}
