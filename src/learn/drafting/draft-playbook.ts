import { checkPreconditions } from "../../conditions/index.ts";
import { DAY } from "../../core/clock.ts";
import type { Failure, Situated } from "../../core/records/case.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { groundsOf, patternsOf, projectConditions, triedInVain, unaided } from "../../memory/index.ts";
import { doomedCalls } from "./doomed-calls.ts";
import { doubtAbout } from "./doubts.ts";
import type { TopicEvidence, Worded } from "./recurring-errors.ts";
import { type RecurringFix, recurringFixes, splitsOf } from "./recurring-fixes.ts";
import { causeOf, sentence, symptomOf } from "./word-error.ts";
import { folderIn, wordFix } from "./word-fix.ts";

/** A missing tool may be installed without any run showing it. Fresh evidence renews the lesson. */
const LIFETIME_WHILE_MISSING = 90 * DAY;

/** The playbook for one fix of an error. Its conditions set it apart from where `rivals` are the fix. */
export function draftPlaybook(
  evidence: TopicEvidence,
  { error, parts, cured }: RecurringFix,
  rivals: readonly RecurringFix[],
): Worded {
  const patterns = patternsOf(parts);
  const elsewhere = rivals.flatMap((rival) => rival.cured);
  const failures = evidence.failures.filter((failure) => !elsewhere.includes(failure));
  const calls = doomedCalls(failures, parts, unaided(evidence.successes, patterns.preparations));
  const unhelped = triedInVain(parts, cured, evidence.failures);
  const grounds = groundsOf(cured, [...elsewhere, ...unhelped], evidence.successes);

  // What the error names was only looked for in the wrong place.
  const cause = folderIn(parts) === undefined ? causeOf(error) : "it was run from another folder";
  const content: LessonContent = {
    kind: "playbook",
    ...wordFix(parts, cured),
    symptom: symptomOf(cured),
    ...(cause && { root_cause: sentence(cause) }),
    preconditions: projectConditions(grounds),
    trigger: { calls, signatures: [error.signature], ...patterns },
    ...(Object.keys(grounds.absent).length > 0 && { lifetime_ms: LIFETIME_WHILE_MISSING }),
  };
  return { content, cited: cured, doubt: doubtAbout(cured, cured, parts) };
}

/** The recurring fixes. One that is made in different ways in different environments counts once for each. */
export function distinctFixes(failures: readonly Situated<Failure>[]): RecurringFix[] {
  const goesByEnvironment = ([first, ...others]: RecurringFix[]): boolean =>
    others.every((other) => first && areApart(first, other));
  return recurringFixes(failures).flatMap((fix) => splitsOf(fix).find(goesByEnvironment) ?? [fix]);
}

/** Whether the recorded environments say which of two fixes is right. */
export function areApart(one: RecurringFix, other: RecurringFix): boolean {
  const excludes = (own: RecurringFix, rival: RecurringFix): boolean => {
    const conditions = projectConditions({ ...groundsOf(own.cured, rival.cured), absent: {} });
    return !rival.cured.some(({ environment }) => checkPreconditions(conditions, environment).applies);
  };
  return excludes(one, other) && excludes(other, one);
}
