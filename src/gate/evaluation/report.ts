import type { Dataset } from "../../core/ports/lesson-records.ts";
import type { Check, EvaluationCase, EvaluationReport, Finding } from "../../core/records/lesson.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { excerpt } from "../../core/wording.ts";

const MOST_FINDINGS = 10;

/** What a judge found. */
export interface Judgement {
  /** Its name and version. */
  judge: string;
  /** For each case, whether the lesson fired. */
  fired: readonly boolean[];
  /** Why it stayed silent on a case, where the judge can tell. */
  whySilent?(evaluationCase: EvaluationCase): string | undefined;
  /** Reasons to fail it beyond those cases. */
  faults?: readonly Finding[];
  /** The judge tested the lesson itself, so it needs no source case to pass. */
  tested?: boolean;
}

/** A lesson passes if it covers every source case and stays silent on every counter-case. */
export function reportOn(
  { hash, cases }: Dataset,
  { judge, fired, whySilent, faults = [], tested }: Judgement,
): EvaluationReport {
  const total = cases.filter((each) => each.expect === "fire").length;
  const uncovered = cases.filter((each, index) => each.expect === "fire" && !fired[index]);
  const misfires = cases.filter((each, index) => each.expect === "silent" && fired[index]);
  const findings = [
    ...faults,
    ...uncovered
      .slice(0, MOST_FINDINGS)
      .map((each) => about(each, "uncovered_case", "It doesn't fire on a source case", whySilent?.(each))),
    ...misfires.slice(0, MOST_FINDINGS).map((each) => about(each, "misfire", "It fires on a counter-case")),
  ];
  const untested = total === 0 && !tested;
  return {
    verdict: findings.length > 0 ? "failed" : untested ? "insufficient" : "passed",
    findings:
      findings.length === 0 && untested
        ? [{ code: "no_evidence", message: "No source case tests it." }]
        : findings,
    dataset_hash: hash,
    judge,
    covered: total - uncovered.length,
    total,
    misfires: misfires.length,
    counter_cases: cases.length - total,
  };
}

/** The evaluation check. Passing on a chosen dataset never outweighs failing on the recorded cases. */
export function evaluationCheck({ recorded, requested }: StoredLesson["evaluations"]): Check {
  const reports = requested ? [recorded, requested] : [recorded];
  const verdict =
    (["failed", "passed"] as const).find((each) => reports.some((report) => report.verdict === each)) ??
    "insufficient";
  const findings = reports
    .filter((report) => report.verdict === verdict)
    .flatMap((report) => report.findings);
  return { verdict, findings: verdict === "insufficient" ? findings.slice(0, 1) : findings };
}

/** The case's call or query, on one line. */
export function describeCase({ call, query = "" }: Pick<EvaluationCase, "call" | "query">): string {
  if (!call) return excerpt(query, 160);
  const { command } = Object(call.input) as { command?: unknown };
  return excerpt(typeof command === "string" ? command : `${call.tool} ${JSON.stringify(call.input)}`, 160);
}

function about(evaluationCase: EvaluationCase, code: string, problem: string, why?: string): Finding {
  const where = evaluationCase.session_id === undefined ? "" : ` from session ${evaluationCase.session_id}`;
  return {
    code,
    message: `${problem}${where}${why ? `: ${why}` : ""}.`,
    quote: describeCase(evaluationCase),
  };
}
