import type { Context } from "../../core/context.ts";
import { HardwonError } from "../../core/errors.ts";
import type { Dataset } from "../../core/ports/dataset-records.ts";
import type { EvaluationCase, EvaluationReport } from "../../core/records/evaluation-case.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { atGate, takeStep } from "../at-gate.ts";
import { replayRecorded } from "../checks/replay-recorded.ts";
import { expireDue } from "../expire-due.ts";
import { findLesson, type LessonReference } from "../find-lesson.ts";
import { withFlag } from "../flags.ts";
import { isReleased } from "../rules/release-policy.ts";
import { commandJudge, configuredJudge } from "./command-judge.ts";
import { datasetOf, keepDataset, recordedDataset } from "./datasets.ts";
import { givenDataset } from "./given-dataset.ts";
import { isModelJudge, modelJudge } from "./model-judge.ts";
import { type TriedPatch, trialOfPatch } from "./patch-trial.ts";
import { isReplayJudge, replayJudge } from "./replay-judge.ts";
import { evaluationCheck, type Judgement, reportOn } from "./report.ts";

/** A version in one of these statuses may yet be released, so its checks still decide something. */
const RELEASABLE: readonly LessonStatus[] = ["candidate", "expired", "demoted", "rolled_back"];

export interface EvaluationRequest extends LessonReference {
  dataset?: string | EvaluationCase[] | undefined;
  judge?: string | undefined;
  cwd?: string | undefined;
}

/**
 * Judges a version on a dataset. Whoever picks the cases picks the verdict, so only a maintainer's choice of
 * them is recorded in the lesson's checks. No status changes here.
 */
export async function evaluate(context: Context, request: EvaluationRequest): Promise<EvaluationReport> {
  await expireDue(context);
  const lesson = await findLesson(context, request);
  const replays = lesson.kind !== "patch" && isReplayJudge(request.judge);
  authorise(context, lesson, replays);
  if (replays && request.dataset === undefined) return evaluateOnRecord(context, lesson);

  const dataset = await datasetFor(context, lesson, request);
  const judgement: Judgement & Partial<TriedPatch> = await judgeWith(context, lesson, dataset, request);
  const report = reportOn(dataset, judgement);
  if (context.actor.role !== "maintainer") return report;
  await record(context, lesson, report, async (inner, current) => {
    await keepDataset(inner, lesson.id, dataset);
    const evaluations = { ...current.evaluations, requested: report };
    const { rollback = current.checks.rollback, repository = current.repository } = judgement;
    const checks = { ...current.checks, evaluation: evaluationCheck(evaluations), rollback };
    return { ...current, evaluations, checks, repository };
  });
  return report;
}

function authorise({ actor }: Context, lesson: StoredLesson, replays: boolean): void {
  if (lesson.checks.security.verdict === "failed") {
    throw new HardwonError(
      "conflict",
      `${lesson.id} failed the security check, so it isn't evaluated.`,
      "Fix what that found first.",
    );
  }
  if (replays || actor.role === "maintainer") return;
  const what = lesson.kind === "patch" ? "Trying a patch runs its code, so it" : "A judge other than replay";
  throw new HardwonError("forbidden", `${what} needs the maintainer role.`, "Ask a maintainer to do it.");
}

async function evaluateOnRecord(context: Context, lesson: StoredLesson): Promise<EvaluationReport> {
  return atGate(context, async (inner) => {
    const { recorded } = (await replayRecorded(inner, lesson)).evaluations;
    await record(inner, lesson, recorded, async (_inner, current) => {
      const evaluations = { ...current.evaluations, recorded };
      return {
        ...current,
        evaluations,
        checks: { ...current.checks, evaluation: evaluationCheck(evaluations) },
      };
    });
    return recorded;
  });
}

async function datasetFor(
  context: Context,
  lesson: StoredLesson,
  { dataset }: EvaluationRequest,
): Promise<Dataset> {
  if (dataset !== undefined) return givenDataset(context, dataset);
  return lesson.kind === "patch" ? datasetOf([]) : recordedDataset(context, lesson);
}

async function judgeWith(
  context: Context,
  lesson: StoredLesson,
  dataset: Dataset,
  request: EvaluationRequest,
): Promise<Judgement> {
  const { judge } = request;
  if (lesson.kind === "patch") return trialOfPatch(context, lesson, dataset, request);
  if (judge === undefined || isReplayJudge(judge)) return replayJudge(lesson, dataset);
  if (isModelJudge(judge)) return modelJudge(context, lesson, dataset, judge);
  return commandJudge(context, lesson, dataset, configuredJudge(context, judge));
}

/** A released version keeps the checks that it was released on. If it fails now, it is queued for a re-check. */
function record(
  context: Context,
  { id, version }: StoredLesson,
  { findings, ...summary }: EvaluationReport,
  withReport: (context: Context, current: StoredLesson) => Promise<StoredLesson>,
): Promise<StoredLesson> {
  return atGate(context, async (inner) => {
    const current = await findLesson(inner, { id, version });
    const judged = await withReport(inner, current);
    const updated = RELEASABLE.includes(current.status) ? judged : doubted(current, summary);
    return takeStep(inner, "lesson_evaluated", updated, summary);
  });
}

function doubted(
  lesson: StoredLesson,
  { verdict, judge }: Pick<EvaluationReport, "verdict" | "judge">,
): StoredLesson {
  if (!isReleased(lesson) || verdict !== "failed") return lesson;
  return withFlag(lesson, "failed_evaluation", `It has failed an evaluation by ${judge} since its release.`);
}
