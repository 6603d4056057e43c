import type { Context } from "../../core/context.ts";
import type { Finding } from "../../core/records/lesson.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";
import { datasetOf } from "../evaluation/datasets.ts";
import { evaluationCases } from "../evaluation/evaluation-cases.ts";
import { replayJudge } from "../evaluation/replay-judge.ts";
import { reportOn } from "../evaluation/report.ts";
import { securityCheck } from "./security-check.ts";

/** What the security check and the evaluation would fail a draft for. Nothing is stored, so nobody has to reject it. */
export async function objectionsTo(context: Context, draft: LessonDraft): Promise<Finding[]> {
  const security = await securityCheck(context, draft.content, draft.sources);
  if (security.verdict === "failed") return security.findings;
  const dataset = datasetOf(await evaluationCases(context, draft));
  const { verdict, findings } = reportOn(dataset, replayJudge(draft.content, dataset));
  return verdict === "failed" ? findings : [];
}
