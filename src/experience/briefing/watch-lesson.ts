import type { Outcome } from "../../core/records/exposure.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { SHELL_TOOL } from "../../core/records/run.ts";
import { followsAdvice, matchCall } from "../match-call.ts";
import { matchQuery } from "../match-query.ts";
import { writtenTrigger } from "../written-trigger.ts";
import type { ReadStep } from "./read-step.ts";

/** What one step showed about a lesson. */
export interface Sighting {
  outcome: Outcome;
  followed: boolean;
  /** The host gave the result, and it was not read from the output. */
  verified: boolean;
}

/**
 * What a session's steps show about a lesson, in order. A step bears on it if it follows its advice, is a call that
 * it speaks against, meets its error, or retries a call that did. Nothing here depends on whether the session saw
 * the lesson, so a holdout is judged alike.
 */
export function watchLesson(given: LessonContent, steps: readonly ReadStep[]): Sighting[] {
  const opening = openingOf(given);
  const sightings: Sighting[] = [];
  const troubled = new Set<string>();
  let followed = false;
  for (const { step, jobs, worked, error } of steps) {
    const defies = matchCall(given, step);
    const follows: boolean = followsAdvice(followed ? given : opening, step);
    const retries = jobs.some((job) => troubled.has(job));
    const likeness = worked || given.kind === "fact" ? 0 : matchQuery(given, step.output);
    // Once the advice is taken, an error that only resembles the lesson's, in another call, is another matter.
    const meetsError = likeness === 1 || (likeness > 0 && (!followed || follows || retries));
    if (meetsError || defies) for (const job of jobs) troubled.add(job);
    // A playbook may prepare for the very call that it speaks against. Any other lesson is defied by it.
    if (defies && given.kind !== "playbook") followed = false;
    followed ||= follows;

    const seen = { followed, verified: step.exit_code !== undefined || step.tool !== SHELL_TOOL };
    // A rule says how things are done here, and never promised that they would work.
    const isBlameless = followed && given.kind === "rule";
    if (worked && (follows || defies || retries)) sightings.push({ ...seen, outcome: "succeeded" });
    else if (!worked && !isBlameless && (meetsError || defies || (follows && error))) {
      sightings.push({ ...seen, outcome: !meetsError && error?.cause === "passing" ? "outage" : "deviated" });
    }
  }
  return sightings;
}

/** A written playbook often ends in the call that failed. Only its first command shows that it is being followed. */
function openingOf(lesson: LessonContent): LessonContent {
  if (lesson.trigger || lesson.kind !== "playbook") return lesson;
  const trigger = writtenTrigger(lesson);
  return { ...lesson, trigger: { ...trigger, remedies: trigger.remedies?.slice(0, 1) } };
}
