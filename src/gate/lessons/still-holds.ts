import {
  type ClauseResult,
  checkPreconditions,
  explainClause,
  familyOf,
  isVersionKey,
  parseCondition,
} from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import type { Holding } from "../../core/records/reports.ts";

/** These say who is looking, and nothing about the code. */
const OF_THE_MACHINE = ["os", "arch", "shell", "ci", "git", "tool", "project"];
const BETWEEN_WORDS = /[\s`"'()[\],;=|&]+/;
const RELATIVE_FILE = /^(?:[\w.@-]+\/)*[\w.@-]*[a-z][\w-]*\.[a-z]\w{0,9}$/i;

/** Whether a lesson's conditions hold in a checkout with this environment. */
export function stillHolds(lesson: LessonContent, environment: Environment, isShared: boolean): Holding {
  const { blocking } = checkPreconditions(lesson.preconditions, environment);
  const broken = blocking.filter(({ reason }) => reason !== "unknown");
  const ofTheCode = broken.filter((clause) => !OF_THE_MACHINE.includes(familyOf(keyOf(clause))));
  // Most shared lessons were never meant for this project. One that only a version rules out probably was.
  const isStale = ofTheCode.length > 0 && (!isShared || broken.every(isOutgrown));
  const files = isShared ? [] : filesNamedBy(lesson);

  if (isStale) return { verdict: "stale", reasons: ofTheCode.map(explainClause), files };
  if (broken.length > 0) return { verdict: "elsewhere", reasons: broken.map(explainClause), files };
  return { verdict: blocking.length > 0 ? "unknown" : "holds", reasons: blocking.map(explainClause), files };
}

function isOutgrown(clause: ClauseResult): boolean {
  return clause.part === "must" && isVersionKey(keyOf(clause)) && clause.actual !== null;
}

function keyOf({ condition }: ClauseResult): string {
  const parsed = parseCondition(condition);
  return parsed.kind === "prose" ? "" : parsed.key;
}

/** A file in the symptom may be missing by design: that can be the very error. So may one that a taboo warns of. */
function filesNamedBy({ kind, title, symptom = "", steps = [], body = "" }: LessonContent): string[] {
  if (kind === "patch") return [];
  const advice = kind === "taboo" ? steps : [title, ...steps, body];
  const expected = new Set(pathsIn(symptom));
  return [...new Set(advice.flatMap(pathsIn))].filter((path) => !expected.has(path));
}

function pathsIn(text: string): string[] {
  return text
    .split(BETWEEN_WORDS)
    .filter((word) => word.length <= 200)
    .map((word) =>
      word
        .replaceAll("\\", "/")
        .replace(/^\.\//, "")
        .replace(/[.:!?]$/, ""),
    )
    .filter((word) => RELATIVE_FILE.test(word) && !word.split("/").includes(".."));
}
