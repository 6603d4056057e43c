import type { Attempt } from "../../calls/index.ts";
import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Verdict } from "../../core/records/case.ts";
import type { RecordedRun } from "../../core/records/run.ts";
import { LOOP_SOURCE } from "../../core/records/task.ts";
import { plainName, termsOf } from "../../text/index.ts";
import { isRepeatable, jobOf } from "./jobs.ts";

type Filed = Pick<Verdict, "terms" | "jobs">;

/** A run is compared with this many of its project's newest verdicts, and as many of the store's. */
const RECENT = 200;
/** A long task opens with what it is about. */
const OPENING = 300;
const NEGATION = /\b(?:without|no|not|never)\b|n't\b/i;

/** The verdicts on a judged run: one under its class of task, and one under its approach if it has one. */
export async function fileVerdicts(
  { store }: Context,
  run: RecordedRun,
  attempts: readonly Attempt[],
): Promise<Verdict[]> {
  const { id: run_id, session_id, project_id, outcome, task, task_class } = run;
  // The agent loop draws its own lessons, and its runs hold only a digest of what was done.
  const isJudged = outcome !== "unknown" && task !== "" && run.source !== LOOP_SOURCE;
  const [memory_id] = isJudged ? await store.runs.memoryIds(run_id) : [];
  if (memory_id === undefined) return [];
  await store.lock("verdicts");
  const own = await store.cases.verdictsAt([memory_id]);
  const recent = [
    ...(await store.cases.verdicts({ project_id }, RECENT)),
    ...(await store.cases.verdicts({}, RECENT)),
  ];
  const jobs = [...new Set(attempts.filter(isRepeatable).map(({ invocation }) => jobOf(invocation)))];

  const filed = (
    kind: string,
    terms: string[],
    likeness: (a: Filed, b: Filed) => number,
    given?: string,
  ): Verdict => {
    const isOfKind = ({ subject }: Verdict): boolean => subject.startsWith(`${kind}:`);
    const [closest] = recent
      .filter(isOfKind)
      .map((other) => ({ subject: other.subject, score: likeness({ terms, jobs }, other) }))
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
    // Keeping the subject that it had, and naming a new one by its terms, makes a second reading change nothing.
    const found =
      own.find(isOfKind)?.subject ?? closest?.subject ?? `${kind}:${digest([terms, jobs]).slice(0, 24)}`;
    const id = `case_${digest([run_id, kind]).slice(0, 24)}`;
    const subject = given === undefined ? found : `${kind}:=${digest(plainName(given)).slice(0, 24)}`;
    return {
      id,
      run_id,
      session_id,
      project_id,
      memory_id,
      at: run.started_at,
      subject,
      outcome,
      terms,
      jobs,
    };
  };
  const approach = approachOf(run);
  return [
    filed("task", wordsOf(task), sameTask, task_class),
    ...(approach === undefined ? [] : [filed("approach", wordsOf(approach), sameApproach)]),
  ];
}

/** What a run's verdict is a verdict on. Undoing work that names no approach is known by its task, unless that is one user's. */
export function approachOf({ approach, task, outcome, user_id }: RecordedRun): string | undefined {
  if (approach?.trim()) return approach.trim();
  return user_id === null && (outcome === "rolled_back" || outcome === "reverted") ? task : undefined;
}

/** Whether a caller named the class, as opposed to its being found from similar runs. */
export function isGiven(subject: string): boolean {
  return subject.includes(":=");
}

function wordsOf(text: string): string[] {
  const opening = text.slice(0, OPENING);
  const terms = termsOf(opening);
  return [
    ...new Set([...(terms.length > 0 ? terms : [opening]), ...(NEGATION.test(opening) ? ["¬"] : [])]),
  ].sort();
}

/** Similar steps make up for words that differ, but neither will do alone. */
function sameTask(one: Filed, other: Filed): number {
  const words = (filed: Filed): string[] => filed.terms.filter((term) => !/\d/.test(term));
  const [said, done] = [overlap(words(one), words(other)), overlap(one.jobs, other.jobs)];
  return said >= 0.2 && done >= 0.4 && said + done >= 1 ? said + done : 0;
}

/** One wording may add to the other. Swapping a word, as "xpath" for "css", or negating it makes another approach. */
function sameApproach(one: Filed, other: Filed): number {
  const [fewer = [], more = []] = [one.terms, other.terms].sort((a, b) => a.length - b.length);
  const isWithin = fewer.every((term) => more.includes(term)) && fewer.includes("¬") === more.includes("¬");
  const score = overlap(fewer, more);
  return isWithin && score >= 0.8 ? score : 0;
}

/** Dice's coefficient: 1 for the same items, 0 for none in common. */
function overlap(one: readonly string[], other: readonly string[]): number {
  return (2 * one.filter((item) => other.includes(item)).length) / (one.length + other.length || 1);
}
