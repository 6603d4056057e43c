import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import { newId } from "../../core/ids.ts";
import type { Check } from "../../core/records/lesson.ts";
import type { LessonDraft } from "../../core/records/lesson-content.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { harmCheck } from "../checks/harm-check.ts";
import { replayRecorded } from "../checks/replay-recorded.ts";
import { rollbackCheck } from "../checks/rollback-check.ts";
import { datasetOf } from "../evaluation/datasets.ts";
import { replayJudge } from "../evaluation/replay-judge.ts";
import { reportOn } from "../evaluation/report.ts";
import { logStep, takeStep } from "../lifecycle/at-gate.ts";
import { outdate, reviewDeadline, withdraw } from "../lifecycle/transitions.ts";
import { isDerived } from "../rules/release-policy.ts";
import { freshTally } from "../rules/tally.ts";
import { freshSources, keptSources, tieToSources } from "./sources.ts";

const NOT_RUN: Check = {
  verdict: "insufficient",
  findings: [{ code: "not_run", message: "It was not run, since the security check failed." }],
};

/** Stores a masked draft as the version after `versions`, checked: a candidate, or rejected if it is unsafe. */
export async function addVersion(
  context: Context,
  draft: LessonDraft & { key: string },
  versions: readonly StoredLesson[],
  security: Check,
): Promise<StoredLesson> {
  await context.store.lessons.insert(firstStanding(context, draft, versions, security));
  const lesson = (await context.store.lessons.byKey(
    draft.project_id,
    draft.key,
    draft.user_id ?? null,
  )) as StoredLesson;
  await tieToSources(context, lesson.id, lesson.sources);
  await logStep(context, "lesson_proposed", lesson, { kind: lesson.kind, origin: lesson.origin });
  if (security.verdict === "failed") {
    const codes = new Set(security.findings.map((finding) => finding.code));
    return withdraw(context, lesson, "rejected", `the security check found: ${[...codes].join(", ")}`);
  }

  // Edits of a released version wait side by side. An edit of a candidate, or a fresh derivation, replaces it.
  await outdate(
    context,
    lesson,
    (other) => other.version === lesson.based_on || (isDerived(other) && isDerived(lesson)),
  );
  const evaluated = await replayRecorded(context, lesson);
  const checks = { ...evaluated.checks, rollback: await rollbackCheck(context, evaluated) };
  const { dataset_hash, judge } = evaluated.evaluations.recorded;
  const verdicts = {
    security: security.verdict,
    evaluation: checks.evaluation.verdict,
    rollback: checks.rollback.verdict,
  };
  const isFromRuns = lesson.origin === "rule" || (lesson.learner && lesson.trigger?.signatures.length);
  const harm = isFromRuns ? await harmCheck(context, lesson) : undefined;
  const checked = { ...evaluated, checks, flags: [...evaluated.flags, ...(harm ? [harm] : [])] };
  return takeStep(context, "lesson_checked", checked, { ...verdicts, dataset_hash, judge });
}

/** The version that an edit starts from unless it says otherwise. */
export function baseVersion(versions: readonly StoredLesson[]): StoredLesson | undefined {
  return (
    versions.find(isReleased) ?? versions.find((version) => version.status !== "rejected") ?? versions[0]
  );
}

function firstStanding(
  context: Context,
  {
    content,
    project_id,
    user_id = null,
    origin,
    learner,
    sources,
    key,
    based_on,
    narrows = false,
  }: LessonDraft & { key: string },
  versions: readonly StoredLesson[],
  security: Check,
): StoredLesson {
  const noCases = datasetOf([]);
  return {
    ...content,
    id: versions[0]?.id ?? newId("les"),
    version: (versions[0]?.version ?? 0) + 1,
    content_hash: digest(content),
    key,
    project_id,
    user_id,
    project: null,
    origin,
    learner: learner ?? null,
    sources: keptSources(freshSources(sources, []), project_id),
    based_on: based_on ?? baseVersion(versions)?.version ?? null,
    narrows,
    proposed_by: context.actor.name,
    proposed_at: context.now().toISOString(),
    status: "candidate",
    expires_at: reviewDeadline(context),
    checks: { security, evaluation: NOT_RUN, rollback: NOT_RUN },
    evaluations: { recorded: reportOn(noCases, replayJudge(content, noCases)) },
    flags: [],
    proven: false,
    release_id: null,
    released_at: null,
    verified_at: null,
    canary_share: context.settings.canary_share,
    tally: freshTally(),
    displaced: [],
    renewals: 0,
    repeats: 0,
  };
}
