import type { EvaluationCase } from "../records/evaluation-case.ts";

export interface Dataset {
  /** The digest of `cases`. */
  hash: string;
  cases: EvaluationCase[];
}

/** Frozen cases and a model judge's answers. Each is kept under its lesson's id, and never changes. */
export interface DatasetRecords {
  add(lesson_id: string, dataset: Dataset): Promise<void>;
  get(hash: string): Promise<Dataset | undefined>;
  /** `question` is a digest of the judge, the lesson's content and the case. The first answer stays. */
  addAnswer(lesson_id: string, question: string, fires: boolean): Promise<void>;
  answer(question: string): Promise<boolean | undefined>;
}
