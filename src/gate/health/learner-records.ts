import { learnerVersion } from "../../core/records/lesson-content.ts";
import type { LearnerRecord } from "../../core/records/reports.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";

/** How the lessons of each learner's version have fared, with maintainers and then with agents, and its `facts`. */
export function learnerRecords(
  lessons: readonly StoredLesson[],
  facts: readonly { version: string; count: number }[],
): LearnerRecord[] {
  const byVersion = new Map<string, StoredLesson[]>();
  for (const lesson of lessons) {
    if (!lesson.learner) continue;
    const version = learnerVersion(lesson.learner);
    const drafts = byVersion.get(version) ?? [];
    drafts.push(lesson);
    byVersion.set(version, drafts);
  }
  const factsBy = new Map<string, number>();
  for (const { version, count } of facts) factsBy.set(version, (factsBy.get(version) ?? 0) + count);
  return [...new Set([...byVersion.keys(), ...factsBy.keys()])].map((version) =>
    recordOf(version, byVersion.get(version) ?? [], factsBy.get(version) ?? 0),
  );
}

function recordOf(version: string, drafts: readonly StoredLesson[], facts: number): LearnerRecord {
  const released = drafts.filter(({ release_id }) => release_id !== null).length;
  const rejected = drafts.filter(
    ({ status, release_id }) => status === "rejected" && release_id === null,
  ).length;
  const successes = drafts.reduce((sum, { tally }) => sum + tally.health.successes, 0);
  const uses = drafts.reduce((sum, { tally }) => sum + tally.health.deviations, successes);
  return {
    version,
    drafted: drafts.length,
    waiting: drafts.filter(({ status }) => status === "candidate").length,
    in_use: drafts.filter(isReleased).length,
    released,
    rejected,
    approval_rate: released + rejected === 0 ? null : released / (released + rejected),
    uses,
    success_rate: uses === 0 ? null : successes / uses,
    facts,
  };
}
