import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Dataset } from "../../core/ports/lesson-records.ts";
import type { EvaluationCase } from "../../core/records/lesson.ts";
import { contentOf } from "../../core/records/lesson-content.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { taskCases } from "../strategies/task-cases.ts";
import { evaluationCases } from "./evaluation-cases.ts";

export function datasetOf(cases: EvaluationCase[]): Dataset {
  return { hash: digest(cases), cases };
}

/** The source cases and counter-cases that recorded runs hold for a lesson today. */
export async function recordedDataset(context: Context, lesson: StoredLesson): Promise<Dataset> {
  const { project_id, origin, sources } = lesson;
  if (lesson.strategy) return datasetOf(await taskCases(context, sources));
  return datasetOf(
    await evaluationCases(context, { content: contentOf(lesson), project_id, origin, sources }),
  );
}

/** Freezes a dataset, so that its report can be reproduced, and ties it to the records that it copies. */
export async function keepDataset({ store }: Context, lessonId: string, dataset: Dataset): Promise<void> {
  if (dataset.cases.length === 0) return;
  await store.datasets.add(lessonId, dataset);
  const sources = new Set(dataset.cases.flatMap((each) => each.memory_id ?? each.session_id ?? []));
  await store.derivations.add([...sources].map((source_id) => ({ derived_id: dataset.hash, source_id })));
}
