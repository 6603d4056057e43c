import { type Context, seenBy } from "../../core/context.ts";
import { type StoredLesson, sightOf } from "../../core/records/stored-lesson.ts";
import { keepDataset, recordedDataset } from "../evaluation/datasets.ts";
import { displacements, replayJudge } from "../evaluation/replay-judge.ts";
import { evaluationCheck, reportOn } from "../evaluation/report.ts";

/** The version with its evaluation check brought up to date with the recorded runs. The caller stores it. */
export async function replayRecorded(asking: Context, lesson: StoredLesson): Promise<StoredLesson> {
  const context = seenBy(asking, sightOf(lesson));
  const dataset = await recordedDataset(context, lesson);
  await keepDataset(context, lesson.id, dataset);
  const faults = await displacements(context, lesson);
  const evaluations = {
    ...lesson.evaluations,
    recorded: reportOn(dataset, { ...replayJudge(lesson, dataset), faults }),
  };
  return { ...lesson, evaluations, checks: { ...lesson.checks, evaluation: evaluationCheck(evaluations) } };
}
