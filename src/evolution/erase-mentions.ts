import type { Context } from "../core/context.ts";
import type { Extent } from "../core/ports/erasure-records.ts";
import { type Check, type Finding, LESSON_STATUSES } from "../core/records/lesson.ts";
import type { StoredLesson } from "../core/records/stored-lesson.ts";
import { replayRecorded } from "./checks/replay-recorded.ts";
import { wordingIn } from "./erase-wording.ts";
import { evaluationCheck } from "./evaluation/report.ts";

const WITHHELD = "What this said was erased.";
const SEPARATOR = /[^\p{L}\p{N}_-]+/gu;

/**
 * Clears an erasure's traces from the lessons that stay: findings that quote its cases or name its sessions or
 * `owners`, and the audit payloads that do. Call it once the records are deleted.
 */
export async function eraseMentions(context: Context, extent: Extent, owners: string[]): Promise<void> {
  const { lessons, audit, erasures } = context.store;
  const mentions = mentionsOf([...extent.sessions, ...owners]);
  if (extent.sessions.length + extent.datasets.length + extent.lessons.length + owners.length === 0) return;
  const datasets = new Set(extent.datasets);
  const sessions = new Set(extent.sessions);

  const changed = new Set<string>();
  for (const lesson of await lessons.list({ status: LESSON_STATUSES })) {
    const { recorded } = lesson.evaluations;
    // A displacement quotes a case of another lesson's dataset.
    const stale =
      datasets.has(recorded.dataset_hash) ||
      recorded.findings.some(({ code }) => code === "displaces_lesson");
    const sources = lesson.sources.filter(
      (each) => each.memory_id !== undefined || !sessions.has(each.session_id),
    );
    const cleared = withoutMentions({ ...lesson, sources }, mentions, datasets);
    if (!stale && JSON.stringify(cleared) === JSON.stringify(lesson)) continue;
    await lessons.update(stale ? await replayRecorded(context, cleared) : cleared);
    changed.add(lesson.id);
  }
  for (const subject_id of changed) {
    const telling = (await audit.list({ subject_id })).filter(({ payload }) =>
      wordingIn(payload).some(mentions),
    );
    await erasures.blankAudit(telling.map(({ sequence }) => sequence));
  }
}

function withoutMentions(
  lesson: StoredLesson,
  mentions: (text: string) => boolean,
  datasets: ReadonlySet<string>,
): StoredLesson {
  const clear = (findings: Finding[], all = false): Finding[] =>
    findings.map((each) =>
      all || wordingIn(each).some(mentions) ? { code: each.code, message: WITHHELD } : each,
    );
  const cleared = <T extends Check & { dataset_hash?: string }>(check: T): T => ({
    ...check,
    findings: clear(check.findings, datasets.has(check.dataset_hash ?? "")),
  });
  const { recorded, requested } = lesson.evaluations;
  const evaluations = { recorded: cleared(recorded), ...(requested && { requested: cleared(requested) }) };
  const quoting = lesson.checks.evaluation.findings.some(({ code }) => code !== "not_run");
  const evaluation = quoting ? evaluationCheck(evaluations) : lesson.checks.evaluation;
  return {
    ...lesson,
    evaluations,
    flags: clear(lesson.flags),
    checks: { ...lesson.checks, security: cleared(lesson.checks.security), evaluation },
  };
}

/** Whether a text holds one of `names` as whole words, so that the session `s1` is not found in `s12`. */
function mentionsOf(names: readonly string[]): (text: string) => boolean {
  const spaced = (text: string): string => ` ${text.replace(SEPARATOR, " ").trim()} `;
  const wanted = names.map(spaced);
  return (text) => {
    const words = spaced(text);
    return wanted.some((name) => words.includes(name));
  };
}
