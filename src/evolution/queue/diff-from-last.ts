import { DAY } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import type { StoredLesson } from "../../core/records/stored-lesson.ts";
import { describeContent } from "../describe-content.ts";
import { isReleased } from "../rules/release-policy.ts";

const DIFF_TIME_LIMIT = 1000;

/** A lesson's lines against those of the version in use, or else the one it was made from. `null` for a new lesson. */
export async function diffFromLast({ store }: Context, lesson: StoredLesson): Promise<string | null> {
  const versions = await store.lessons.versions(lesson.id);
  const before = versions.find(isReleased) ?? versions.find((version) => version.version === lesson.based_on);
  if (!before) return null;
  const { diffLines } = await import("diff");
  const [removed, added] = [inFull(before), inFull(lesson)];
  const changes = diffLines(removed, added, { timeout: DIFF_TIME_LIMIT }) ?? [
    { value: removed, removed: true, added: false },
    { value: added, removed: false, added: true },
  ];
  const lines = changes.flatMap((change) =>
    change.value
      .slice(0, -1)
      .split("\n")
      .map((line) => `${change.added ? "+" : change.removed ? "-" : " "} ${line}`),
  );
  return lines.join("\n");
}

/** With the parts that agents aren't shown, so that no change escapes the reviewer. */
function inFull(lesson: StoredLesson): string {
  const { preconditions, lifetime_ms, trigger } = lesson;
  const lines = [
    describeContent(lesson),
    preconditions && `Typically: ${JSON.stringify(preconditions.typical_env)}`,
    lifetime_ms && `Lapses after days: ${lifetime_ms / DAY}`,
    trigger && `Matches: ${JSON.stringify(trigger)}`,
  ];
  return `${lines.filter(Boolean).join("\n")}\n`;
}
