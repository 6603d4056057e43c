import { DAY } from "../../core/clock.ts";
import type { Failure } from "../../core/records/case.ts";
import type { LessonContent, LessonDraft, Source } from "../../core/records/lesson-content.ts";
import { doomedCalls } from "./doomed-calls.ts";
import { draftTaboo } from "./draft-taboo.ts";
import { patternsOf, unaided } from "./evidence.ts";
import { groundsOf, triedInVain } from "./grounds.ts";
import { mayApply, projectConditions } from "./lesson-conditions.ts";
import { type RecurringFix, recurringFixes } from "./recurring-fixes.ts";
import type { TopicEvidence } from "./topic-evidence.ts";
import { causeOf, sentence, symptomOf } from "./word-error.ts";
import { wordFix } from "./word-fix.ts";

/** A missing tool may be installed without any run showing it. Fresh evidence renews the lesson. */
const LIFETIME_WHILE_MISSING = 90 * DAY;

/**
 * A playbook for the fix that recurs most, or else a taboo if the call hardly ever works. A rival fix gets a
 * playbook too, but only where the recorded environments say which of the two is right.
 */
export function draftLessons(evidence: TopicEvidence): LessonDraft[] {
  const { project_id, topic } = evidence;
  const [best, ...others] = recurringFixes(evidence.failures);
  const rivals = others.filter((other) => best && areApart(best, other));
  const drafts = best
    ? [best, ...rivals].map((fix, index, all) => ({
        key: index === 0 ? topic : `${topic}, by ${fix.key}`,
        ...draftPlaybook(
          evidence,
          fix,
          all.filter((other) => other !== fix),
        ),
      }))
    : draftTaboo(evidence).map((taboo) => ({ key: topic, ...taboo }));
  return drafts.map(({ key, content, cited }) => ({
    key,
    content,
    project_id,
    origin: "rule",
    sources: cited.flatMap(sourcesOf),
  }));
}

export function draftPlaybook(
  evidence: TopicEvidence,
  { error, parts, cured }: RecurringFix,
  rivals: readonly RecurringFix[],
): { content: LessonContent; cited: Failure[] } {
  const patterns = patternsOf(parts);
  const elsewhere = rivals.flatMap((rival) => rival.cured);
  const failures = evidence.failures.filter((failure) => !elsewhere.includes(failure));
  const calls = doomedCalls(failures, parts, unaided(evidence.successes, patterns.preparations));
  const unhelped = triedInVain(parts, cured, evidence.failures);
  const grounds = groundsOf(cured, [...elsewhere, ...unhelped], evidence.successes);

  const cause = causeOf(error);
  const content: LessonContent = {
    kind: "playbook",
    ...wordFix(parts, cured),
    symptom: symptomOf(cured),
    ...(cause && { root_cause: sentence(cause) }),
    preconditions: projectConditions(grounds),
    trigger: { calls, signatures: [error.signature], ...patterns },
    ...(Object.keys(grounds.absent).length > 0 && { lifetime_ms: LIFETIME_WHILE_MISSING }),
  };
  return { content, cited: cured };
}

function areApart(one: RecurringFix, other: RecurringFix): boolean {
  const excludes = (own: RecurringFix, rival: RecurringFix): boolean => {
    const conditions = projectConditions({ ...groundsOf(own.cured, rival.cured), absent: {} });
    return !rival.cured.some(({ environment }) => mayApply(conditions, environment));
  };
  return excludes(one, other) && excludes(other, one);
}

export function sourcesOf({ session_id, memory_id, error, fix }: Failure): Source[] {
  const failure: Source = { session_id, memory_id, shows: "failure", quote: error.line };
  return fix ? [failure, { session_id, memory_id: fix.memory_id, shows: "fix" }] : [failure];
}
