import { draftTaboo } from "../../drafting/draft-taboo.ts";
import { findingsOn, recurringErrors } from "../../drafting/recurring-errors.ts";
import { hasRecurringFix } from "../../drafting/recurring-fixes.ts";
import { reachOf } from "../../drafting/standing.ts";
import type { Learner } from "../../learner.ts";

/** A taboo for each call that keeps failing with no recurring fix. Once a fix recurs, its playbook is the next version. */
export const taboos: Learner = {
  name: "taboos",
  version: "1",
  origin: "rule",
  substanceOf: reachOf,

  async *learn(evidence, news) {
    for await (const error of recurringErrors(evidence, news, (failures) => !hasRecurringFix(failures)))
      yield* findingsOn(evidence, news, error, draftTaboo);
  },
};
