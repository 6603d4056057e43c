import { fits } from "../../calls/index.ts";
import type { Cause, Failure } from "../../core/records/case.ts";
import type { CallPattern, LessonContent } from "../../core/records/lesson-content.ts";
import { groundsOf, invocationOf, patternsOf, projectConditions } from "../../memory/index.ts";
import { doomedCalls } from "./doomed-calls.ts";
import { doubtAbout } from "./doubts.ts";
import { code } from "./examples.ts";
import { LIFETIMES } from "./lifetimes.ts";
import type { TopicEvidence, Worded } from "./recurring-errors.ts";
import { causeOf, failedCallName, symptomOf } from "./word-error.ts";
import { wordFix } from "./word-fix.ts";

/** How GitHub, GitLab, Bitbucket, Gerrit and Azure DevOps refuse a push to a branch that takes only reviewed changes. */
const PROTECTED_BRANCH = /protected branch|\bGH0(?:06|13)\b|pull requests?\b|prohibited by Gerrit/i;

export const ANOTHER_WAY = "Take another approach, or first show that the cause no longer holds.";

export const HEED_THE_ERROR =
  "Deal with the cause that the error names first. Repeating the call has not helped.";

export const UNKNOWN_ERROR =
  "Its only advice is to heed the program's own output, which Hardwon can't vouch for.";

const SEEN_ONCE = "That has worked in one session so far, so check its result.";

/** A taboo for the calls that hardly ever work, when no fix recurs. There is none if the calls do work. */
export function draftTaboo({ failures, successes }: TopicEvidence): Worded[] {
  const plain = failures.filter(({ amid_faults }) => !amid_faults);
  const calls = doomedCalls(plain, [], successes);
  const cited = plain.filter((failure) => calls.some((pattern) => fits(pattern, invocationOf(failure))));
  const [first] = cited;
  if (!first) return [];

  const { error } = first;
  const cause = causeOf(error);
  const name = bannedName(cited, calls);
  const subject = code(error.subject ?? "");
  const isNamedTwice = name.endsWith(subject) && cause?.startsWith(subject);
  const reason = (isNamedTwice ? cause?.replace(subject, "it") : cause) ?? "it keeps failing";
  const fixed =
    cited.find(({ fix }) => fix?.parts.some(({ evident }) => evident)) ?? cited.find(({ fix }) => fix);
  const all = fixed?.fix?.parts ?? [];
  const parts = all.some(({ evident }) => evident) ? all.filter(({ evident }) => evident) : all;
  const content: LessonContent = {
    kind: "taboo",
    title: `Avoid ${name}: ${reason}`,
    symptom: symptomOf(cited),
    steps: fixed ? [...wordFix(parts, [fixed]).steps, SEEN_ONCE] : [generalAdvice(first)],
    preconditions: projectConditions(groundsOf(cited, [], successes)),
    trigger: {
      calls,
      signatures: [error.signature],
      ...patternsOf(parts),
    },
    ...(LIFETIMES[error.cause] && { lifetime_ms: LIFETIMES[error.cause] }),
  };
  const defersToOutput = !fixed && generalAdvice(first) === HEED_THE_ERROR;
  return [
    {
      content,
      cited,
      doubt: defersToOutput ? UNKNOWN_ERROR : doubtAbout(cited, fixed ? [fixed] : [], parts),
    },
  ];
}

/** The call, with the option or parameter that it is banned with. */
function bannedName(cited: readonly Failure[], calls: readonly CallPattern[]): string {
  const name = failedCallName(cited);
  const phrases = calls[0]?.has.filter((phrase) => !/^(?:via|in):/.test(phrase)) ?? [];
  const extra = phrases
    .filter((phrase) => !name.includes(phrase))
    .slice(0, 2)
    .join(" ")
    .replaceAll("␣", " ");
  return extra === "" ? code(name) : `${code(name)} with ${code(extra)}`;
}

function generalAdvice(failure: Failure): string {
  if (failure.program === "git" && PROTECTED_BRANCH.test(failure.error.line))
    return "Push the commits to a new branch, and open a pull request for it.";
  const subject = code(failure.error.subject ?? "it");
  const advice: Partial<Record<Cause, string>> = {
    missing_tool: `Use another tool for the job, or install ${subject} first.`,
    missing_module: `Do without ${subject}, or install it first.`,
    missing_file: `Find or create ${subject} first.`,
    missing_variable: `Set ${subject} first.`,
    usage: `Look up what ${code(failedCallName([failure]).split(` ${failure.error.subject}`)[0] ?? failure.program)} accepts here, and use that instead.`,
    passing: "Check that the service is up first, or do other work and try later.",
  };
  return advice[failure.error.cause] ?? HEED_THE_ERROR;
}
