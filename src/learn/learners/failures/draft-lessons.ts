import { checkPreconditions } from "../../../conditions/index.ts";
import { DAY } from "../../../core/clock.ts";
import type { Failure, Situated } from "../../../core/records/case.ts";
import type { LessonContent, LessonDraft, Source } from "../../../core/records/lesson-content.ts";
import { groundsOf, patternsOf, projectConditions, triedInVain, unaided } from "../../../memory/index.ts";
import { causeOf, sentence, symptomOf } from "../../drafting/word-error.ts";
import { wordFix } from "../../drafting/word-fix.ts";
import { doomedCalls } from "./doomed-calls.ts";
import { draftTaboo } from "./draft-taboo.ts";
import { choicesOf, type RecurringFix, recurringFixes, splitsOf } from "./recurring-fixes.ts";
import type { TopicEvidence } from "./topic-evidence.ts";

/** A missing tool may be installed without any run showing it. Fresh evidence renews the lesson. */
const LIFETIME_WHILE_MISSING = 90 * DAY;

/**
 * A playbook for the fix that recurs most, or else a taboo if the call hardly ever works. A rival fix gets a
 * playbook too, but only where the recorded environments say which of the two is right.
 */
export function draftLessons(evidence: TopicEvidence): LessonDraft[] {
  const { project_id, topic } = evidence;
  const [best, ...others] = distinctFixes(evidence.failures);
  const rivals = others.filter((other) => best && areApart(best, other));
  const drafts = best
    ? [best, ...rivals].map((fix, index, all) => ({
        key: index === 0 ? topic : `${topic}, by ${nameAmong(all, fix)}`,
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

/** The recurring fixes. One that is made in different ways in different environments counts once for each. */
export function distinctFixes(failures: readonly Situated<Failure>[]): RecurringFix[] {
  const goesByEnvironment = ([first, ...others]: RecurringFix[]): boolean =>
    others.every((other) => first && areApart(first, other));
  return recurringFixes(failures).flatMap((fix) => splitsOf(fix).find(goesByEnvironment) ?? [fix]);
}

function nameAmong(fixes: readonly RecurringFix[], fix: RecurringFix): string {
  const isOneOfSeveral = fixes.some((other) => other !== fix && other.key === fix.key);
  return isOneOfSeveral ? `${fix.key} as ${choicesOf(fix).join()}` : fix.key;
}

function areApart(one: RecurringFix, other: RecurringFix): boolean {
  const excludes = (own: RecurringFix, rival: RecurringFix): boolean => {
    const conditions = projectConditions({ ...groundsOf(own.cured, rival.cured), absent: {} });
    return !rival.cured.some(({ environment }) => checkPreconditions(conditions, environment).applies);
  };
  return excludes(one, other) && excludes(other, one);
}

export function sourcesOf({ session_id, memory_id, error, fix }: Failure): Source[] {
  const failure: Source = { session_id, memory_id, shows: "failure", quote: error.line };
  return fix ? [failure, { session_id, memory_id: fix.memory_id, shows: "fix" }] : [failure];
}
