import { areApart, distinctFixes, draftPlaybook } from "../../drafting/draft-playbook.ts";
import {
  findingsOn,
  recurringErrors,
  type TopicEvidence,
  type Worded,
} from "../../drafting/recurring-errors.ts";
import { choicesOf, hasRecurringFix, type RecurringFix } from "../../drafting/recurring-fixes.ts";
import { reachOf } from "../../drafting/standing.ts";
import type { Learner } from "../../learner.ts";

/** A playbook for each error that the same fix has ended in several sessions. */
export const playbooks: Learner = {
  name: "playbooks",
  version: "1",
  origin: "rule",
  substanceOf: reachOf,

  async *learn(evidence, news) {
    for await (const error of recurringErrors(evidence, news, hasRecurringFix))
      yield* findingsOn(evidence, news, error, playbooksOn);
  },
};

/** One for the fix that recurs most. A rival fix gets one too, where the recorded environments say which is right. */
function playbooksOn(error: TopicEvidence): (Worded & { key: string })[] {
  const [best, ...others] = distinctFixes(error.failures);
  const fixes = best ? [best, ...others.filter((other) => areApart(best, other))] : [];
  return fixes.map((fix) => ({
    key: fix === best ? error.topic : `${error.topic}, by ${nameAmong(fixes, fix)}`,
    ...draftPlaybook(
      error,
      fix,
      fixes.filter((other) => other !== fix),
    ),
  }));
}

function nameAmong(fixes: readonly RecurringFix[], fix: RecurringFix): string {
  const isOneOfSeveral = fixes.some((other) => other !== fix && other.key === fix.key);
  return isOneOfSeveral ? `${fix.key} as ${choicesOf(fix).join()}` : fix.key;
}
