import type { Context } from "../../core/context.ts";
import { digest } from "../../core/digest.ts";
import type { Lesson } from "../../core/records/lesson.ts";
import { contentOf, type LessonDraft, type Source } from "../../core/records/lesson-content.ts";
import type { Origin } from "../../core/records/memory.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { maskDeep } from "../../screening/index.ts";
import { replayRecorded } from "../checks/replay-recorded.ts";
import { securityCheck } from "../checks/security-check.ts";
import { findVersions } from "../lessons/find-lesson.ts";
import { presentLesson } from "../lessons/present-lesson.ts";
import { atGate, takeStep } from "../lifecycle/at-gate.ts";
import { expireDue } from "../lifecycle/expire-due.ts";
import { flagOf, withFlag, withoutFlags } from "../lifecycle/flags.ts";
import { enterCanary, requeue } from "../lifecycle/transitions.ts";
import { creditOutcome } from "../outcomes/credit-outcome.ts";
import { failedChecks, isDerived, needsMaintainer, reasonToWait } from "../rules/release-policy.ts";
import { withTrueKind } from "./accept-content.ts";
import { addVersion } from "./add-version.ts";
import { freshSources, keptSources, tieToSources, withOwners } from "./sources.ts";

export interface Proposal<Version = Lesson> {
  lesson: Version;
  /** A new lesson or version was stored. */
  created: boolean;
}

/**
 * The one way in for a lesson: the three checks, then the policy. The security check sees `submitted` as it
 * is, and only its masked form is stored. Proposing the same content again just adds its new evidence.
 */
export function propose(context: Context, submitted: LessonDraft): Promise<Proposal> {
  return atGate(context, async (inner) => {
    await expireDue(inner);
    const { lesson: admitted, created } = await admit(inner, {
      ...submitted,
      user_id: submitted.user_id === undefined ? (inner.store.viewer ?? null) : submitted.user_id,
      content: withTrueKind(inner, submitted.content),
    });
    const lesson = await noteDoubt(inner, admitted, submitted);
    const versions = await inner.store.lessons.versions(lesson.id);
    const unreviewed =
      submitted.origin === "rule" &&
      lesson.status === "candidate" &&
      !reasonToWait(lesson, versions, inner.policy);
    const settled = unreviewed
      ? await enterCanary(inner, "lesson_released", lesson, { policy: inner.policy })
      : lesson;
    return { lesson: presentLesson(inner, settled), created };
  });
}

/** A learner's doubt holds its candidate back, until the learner drafts it again without one. */
async function noteDoubt(
  { store }: Context,
  lesson: StoredLesson,
  { doubt, learner }: LessonDraft,
): Promise<StoredLesson> {
  if (!learner || lesson.status !== "candidate" || doubt === flagOf(lesson, "weak_evidence")?.message)
    return lesson;
  const noted = doubt ? withFlag(lesson, "weak_evidence", doubt) : withoutFlags(lesson, "weak_evidence");
  await store.lessons.update(noted);
  return noted;
}

async function admit(context: Context, submitted: LessonDraft): Promise<Proposal<StoredLesson>> {
  const content = contentOf(maskDeep(submitted.content));
  const hash = digest(content);
  const key = submitted.key ?? `content:${hash}`;
  const versions = await versionsOf(context, submitted, key);
  const isEveryones = (versions[0] ?? submitted).user_id === null;
  const masked = maskDeep(submitted.sources);
  const sources = isEveryones ? await withOwners(context, masked) : masked;

  const vetted = versions.filter((version) => version.checks.security.verdict === "passed");
  const unseen = freshSources(sources, vetted);
  const unvetted = submitted.origin === "rule" ? unseen : sources;
  const security = await securityCheck(context, submitted.content, unvetted);
  const alike = versions.filter((version) => version.checks.security.verdict === security.verdict);
  const same = sameVersion(alike, hash, submitted);

  if (same && security.verdict === "failed") return { lesson: same, created: false };
  if (same && same.status !== "rejected") {
    const heir = await countRepeat(context, heirOf(same, versions), submitted);
    const lesson = await joinEvidence(context, heir, freshSources(sources, [same, heir]), submitted.origin);
    return { lesson, created: false };
  }
  const refused = same ?? (submitted.origin === "rule" ? vetted[0] : undefined);
  if (refused?.status === "rejected" && unseen.length === 0) return { lesson: refused, created: false };

  const home = versions[0] ?? { ...submitted, key };
  const draft = {
    ...submitted,
    content,
    sources,
    key: home.key,
    project_id: home.project_id,
    user_id: home.user_id,
  };
  return { lesson: await addVersion(context, draft, versions, security), created: true };
}

/** Evidence for a version that is out of use goes to the edit that was released in its place, if there is one. */
function heirOf(same: StoredLesson, versions: readonly StoredLesson[]): StoredLesson {
  if (same.status !== "superseded" && same.status !== "expired") return same;
  const later = versions.filter(({ version, release_id }) => version > same.version && release_id !== null);
  return later.find(({ status }) => status !== "rolled_back" && status !== "rejected") ?? same;
}

/** The queue ranks by how often a thing comes up. The rules repeat themselves on every run, so theirs don't count. */
async function countRepeat(
  { store }: Context,
  lesson: StoredLesson,
  { origin }: LessonDraft,
): Promise<StoredLesson> {
  if (origin === "rule" || lesson.status !== "candidate") return lesson;
  const repeated = { ...lesson, repeats: lesson.repeats + 1 };
  await store.lessons.update(repeated);
  return repeated;
}

async function versionsOf(context: Context, draft: LessonDraft, key: string): Promise<StoredLesson[]> {
  const id = draft.id ?? (await context.store.lessons.byKey(draft.project_id, key, draft.user_id))?.id;
  return id === undefined ? [] : findVersions(context, { id });
}

/**
 * The version that already says this. The rules compare with their own last word, so that deriving it again
 * doesn't undo a person's edit. A person or an agent may go back to the wording of a version that is out of use.
 */
function sameVersion(
  versions: readonly StoredLesson[],
  hash: string,
  draft: LessonDraft,
): StoredLesson | undefined {
  const standing =
    draft.origin === "rule"
      ? versions.filter(isDerived).slice(0, 1)
      : versions.filter(
          (version, index) =>
            isReleased(version) ||
            version.status === "candidate" ||
            version.status === "rejected" ||
            (index === 0 &&
              version.status !== "superseded" &&
              !(version.status === "expired" && draft.sources.length === 0)),
        );
  return standing.find((version) => version.content_hash === hash);
}

/** Adds evidence to a version that already says the same. It renews one that has expired. */
async function joinEvidence(
  context: Context,
  lesson: StoredLesson,
  fresh: readonly Source[],
  origin: Origin,
): Promise<StoredLesson> {
  // Evidence is shown with a lesson, so an agent must not be able to add any to one that has left review.
  const waiting = lesson.status === "candidate" || lesson.status === "expired";
  if (fresh.length === 0 || (origin === "model" && !waiting)) return lesson;
  const cited = { ...lesson, sources: [...lesson.sources, ...keptSources(fresh, lesson.project_id)] };
  await tieToSources(context, lesson.id, fresh);
  const joined = await takeStep(
    context,
    "lesson_evidence_added",
    waiting ? await replayRecorded(context, cited) : cited,
    {
      sources: fresh.length,
    },
  );
  if (joined.status === "expired") return renew(context, joined, origin);
  const restated = origin === "rule" && joined.kind === "fact" && isReleased(joined);
  return restated ? creditRestatements(context, joined, fresh) : joined;
}

/**
 * A lapse lets the call be tried again. If recorded runs then show the same failure, the lesson returns for
 * twice as long, under the approval that it had. Anyone else's word only puts it back in the queue.
 */
async function renew(context: Context, lesson: StoredLesson, origin: Origin): Promise<StoredLesson> {
  const reason = "fresh evidence";
  const lapsed =
    lesson.release_id !== null &&
    !(["unproven", "evidence_lost", "rechecked"] as const).some((code) => flagOf(lesson, code));
  if (origin !== "rule" || !lapsed || needsMaintainer(lesson) || failedChecks(lesson).length > 0) {
    return requeue(context, withoutFlags(lesson, "contradicted"), reason);
  }
  const renewals = flagOf(lesson, "contradicted") ? 0 : lesson.renewals + 1;
  return enterCanary(context, "lesson_renewed", { ...lesson, renewals }, { reason });
}

/** A fact succeeds by being stated again. */
async function creditRestatements(
  context: Context,
  fact: StoredLesson,
  fresh: readonly Source[],
): Promise<StoredLesson> {
  let lesson = fact;
  for (const session_id of new Set(fresh.map((source) => source.session_id))) {
    ({ lesson } = await creditOutcome(context, lesson, {
      session_id,
      outcome: "succeeded",
      followed: true,
      verified: false,
      observed: true,
    }));
  }
  return lesson;
}
