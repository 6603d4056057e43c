import { DAY, HOUR } from "../../core/clock.ts";
import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { LessonStatus } from "../../core/records/lesson.ts";
import { isReleased, type StoredLesson } from "../../core/records/stored-lesson.ts";
import { proofOf, trialVerdict } from "../rules/sequential-test.ts";
import { freshTally } from "../rules/tally.ts";
import { takeStep } from "./at-gate.ts";
import { flagOf, withFlag, withoutFlags } from "./flags.ts";

// The moves between statuses. Callers decide whether a move is allowed, and make it inside `atGate`.
// A lesson never has more than one canary and one active version.

type Details = Record<string, unknown>;

export const REVIEW_DAYS = 30;
const LONGEST_LIFETIME = 365 * DAY;
/** A strategy that lapses holds real work back meanwhile, so its backoff stops sooner. */
const LONGEST_PAUSE = 6 * HOUR;

export function reviewDeadline({ now }: Context): string {
  return new Date(now().getTime() + REVIEW_DAYS * DAY).toISOString();
}

/** Starts a canary with its counters at zero and its clock running. */
export async function enterCanary(
  context: Context,
  action: string,
  lesson: StoredLesson,
  details: Details = {},
): Promise<StoredLesson> {
  const displaced = [...lesson.displaced, ...(await displace(context, lesson, "canary"))];
  await outdate(context, lesson, (other) => lesson.status === "candidate" || other.version < lesson.version);
  const released: StoredLesson = {
    ...withoutFlags(
      lesson,
      "withdrawn",
      "unproven",
      "undecided",
      "ready",
      "contradicted",
      "weak_evidence",
      "harm",
      "rechecked",
    ),
    status: "canary",
    proven: false,
    release_id: newId("rel"),
    released_at: context.now().toISOString(),
    verified_at: null,
    expires_at: lapseDate(context, lesson),
    canary_share: context.settings.canary_share,
    tally: freshTally(),
    displaced,
  };
  return takeStep(context, action, released, { evaluation: lesson.checks.evaluation.verdict, ...details });
}

export async function activate(
  context: Context,
  lesson: StoredLesson,
  details: Details & { proven: boolean },
): Promise<StoredLesson> {
  const proof = trialVerdict(lesson.tally.trial) === "helps" ? proofOf(lesson.tally.trial) : undefined;
  const active: StoredLesson = {
    ...withoutFlags(lesson, "undecided", "ready"),
    status: "active",
    proven: details.proven,
    tally: { ...lesson.tally, ...(proof && { proof }) },
    displaced: [...lesson.displaced, ...(await displace(context, lesson, "active"))],
  };
  return takeStep(context, "lesson_promoted", active, details);
}

/** Takes a version out of use, and brings back the ones whose place it took. */
export async function rollBack(
  context: Context,
  lesson: StoredLesson,
  reason?: string,
): Promise<StoredLesson> {
  const rolledBack = await withdraw(context, { ...lesson, displaced: [] }, "rolled_back", reason);
  for (const { version, status } of lesson.displaced.toReversed()) {
    const versions = await context.store.lessons.versions(lesson.id);
    const previous = versions.find((other) => other.version === version);
    const taken = versions.some((other) => other.status === status);
    if (previous?.status !== "superseded" || taken) continue;
    if (flagOf(previous, "rechecked")) await requeue(context, previous, "its successor was rolled back");
    else await takeStep(context, "lesson_reinstated", { ...previous, status }, { after: lesson.version });
  }
  return rolledBack;
}

export function withdraw(
  context: Context,
  lesson: StoredLesson,
  status: "rejected" | "expired" | "demoted" | "rolled_back",
  reason?: string,
): Promise<StoredLesson> {
  const settled = withoutFlags(lesson, "unproven", "undecided", "ready");
  const explained = reason === undefined ? settled : withFlag(settled, "withdrawn", reason);
  return takeStep(context, `lesson_${status}`, { ...explained, status, proven: false }, { reason });
}

/** Puts a version back in the review queue. */
export function requeue(context: Context, lesson: StoredLesson, reason: string): Promise<StoredLesson> {
  const waiting: StoredLesson = {
    ...withoutFlags(lesson, "withdrawn"),
    status: "candidate",
    expires_at: reviewDeadline(context),
  };
  return takeStep(context, "lesson_requeued", waiting, { reason });
}

/** Marks the other candidates that `lesson` overtakes as out of date, so that nobody approves one by mistake. */
export async function outdate(
  context: Context,
  lesson: StoredLesson,
  overtakes: (other: StoredLesson) => boolean,
): Promise<void> {
  for (const other of await context.store.lessons.versions(lesson.id)) {
    if (other.version === lesson.version || other.status !== "candidate" || !overtakes(other)) continue;
    const flagged = withFlag(
      other,
      "out_of_date",
      `It is out of date: version ${lesson.version} took its place.`,
    );
    await takeStep(context, "lesson_outdated", { ...flagged, status: "superseded" }, { by: lesson.version });
  }
}

async function displace(
  context: Context,
  lesson: StoredLesson,
  status: LessonStatus,
): Promise<StoredLesson["displaced"]> {
  const versions = await context.store.lessons.versions(lesson.id);
  const holder = versions
    .filter(isReleased)
    .find((other) => other.status === status && other.version !== lesson.version);
  if (!holder) return [];
  await takeStep(context, "lesson_superseded", { ...holder, status: "superseded" }, { by: lesson.version });
  return [{ version: holder.version, status }];
}

function lapseDate({ now }: Context, { lifetime_ms, renewals, strategy }: StoredLesson): string | null {
  if (lifetime_ms === undefined) return null;
  const longest = Math.max(lifetime_ms, strategy ? LONGEST_PAUSE : LONGEST_LIFETIME);
  // A wait that the other side asked for is no guess, so it doesn't grow.
  const isStated = strategy?.seconds !== undefined;
  const lifetime = isStated ? lifetime_ms : Math.min(lifetime_ms * 2 ** renewals, longest);
  return new Date(now().getTime() + lifetime).toISOString();
}
