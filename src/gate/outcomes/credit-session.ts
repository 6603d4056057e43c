import { followsAdvice, matchCall, matchQuery, writtenTrigger } from "../../advice/index.ts";
import type { Context } from "../../core/context.ts";
import { newId } from "../../core/ids.ts";
import type { Delivery } from "../../core/records/delivery.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Exposure, Offer, Outcome, Problem } from "../../core/records/exposure.ts";
import type { LessonContent } from "../../core/records/lesson-content.ts";
import { type RecordedStep, SHELL_TOOL } from "../../core/records/run.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { creditOutcome } from "./credit-outcome.ts";
import { type ReadStep, readStep } from "./read-step.ts";
import { recordProblem } from "./record-problem.ts";

const NOTE = "Seen in the session's calls.";

interface Session {
  steps: ReadStep<RecordedStep>[];
  environment: Environment;
}

/** Writes back whether each lesson delivered to a session was followed, and whether it worked. Safe to repeat. */
export function creditSession(outer: Context, session_id: string): Promise<void> {
  return atGate(outer, async (context) => {
    const { store } = context;
    const first = new Map<string, { offer: Offer; delivery: Delivery }>();
    for (const delivery of await store.deliveries.list({ session_id })) {
      for (const offer of delivery.offers) {
        if (!first.has(offer.release_id)) first.set(offer.release_id, { offer, delivery });
      }
    }
    const problems = await store.exposures.problems({ session_id });
    const unaided = problems.filter(({ offers, outcome }) => offers.length === 0 && outcome === null);
    if (first.size + unaided.length === 0) return;

    const session = await readSession(context, session_id);
    for (const { offer, delivery } of first.values()) await creditOffer(context, offer, delivery, session);
    for (const problem of unaided) await settleUnaided(context, problem, session);
  });
}

async function readSession({ store }: Context, session_id: string): Promise<Session> {
  const runs = await store.runs.bySession(session_id);
  const steps: RecordedStep[] = [];
  for (const run of runs) steps.push(...(await store.runs.steps(run.id)));
  const finished = steps.filter(({ aborted }) => !aborted).sort((a, b) => a.at.localeCompare(b.at));
  return { steps: finished.map(readStep), environment: runs[0]?.environment ?? {} };
}

async function creditOffer(
  context: Context,
  offer: Offer,
  delivery: Delivery,
  session: Session,
): Promise<void> {
  const { store } = context;
  const { session_id } = delivery;
  let lesson = await store.lessons.get(offer.lesson_id, offer.version);
  if (lesson?.release_id !== offer.release_id) return;
  const sightings = watchLesson(
    lesson,
    session.steps.filter(({ step }) => step.at >= delivery.at),
  );
  const last = sightings.at(-1);
  if (!last) return;

  const exposure = await exposureOf(context, offer, delivery, session);
  // A person's or a harness's verdict stands.
  if (!exposure || (exposure.verified && exposure.note !== NOTE)) return;
  const news = unreported(sightings, last, exposure);
  for (const sighting of news) {
    // What was inferred may replace an earlier inference, though an agent's second report could not.
    if (!sighting.observed) await reopenInferred(context, exposure);
    lesson = (await store.lessons.get(offer.lesson_id, offer.version)) ?? lesson;
    const verified = sighting.observed && context.actor.role === "maintainer";
    await creditOutcome(context, lesson, { ...sighting, verified, session_id, note: NOTE });
  }
  for (const { receipt, offers, followed, steps } of news.length > 0
    ? await store.exposures.problems({ session_id })
    : []) {
    if (!offers.some(({ release_id }) => release_id === offer.release_id)) continue;
    const wasFollowed = followed === true || (last.followed && offer.arm === "shown");
    await store.exposures.settleProblem(receipt, { outcome: last.outcome, followed: wasFollowed, steps });
  }
}

/** Only an outcome that counted in no tally is taken back, so the counters stay right. */
async function reopenInferred({ store }: Context, { release_id, session_id }: Exposure): Promise<void> {
  const [now] = await store.exposures.list({ release_id, session_id });
  if (now?.note !== NOTE || now.followed !== false || now.randomised) return;
  await store.exposures.save({ ...now, outcome: null, followed: null, verified: false, position: null });
}

/** A lesson from the briefing becomes an exposure here, once the session has come near it. */
async function exposureOf(
  context: Context,
  offer: Offer,
  delivery: Delivery,
  { environment }: Session,
): Promise<Exposure | undefined> {
  const { session_id, project_id, at } = delivery;
  const find = async (): Promise<Exposure | undefined> =>
    (await context.store.exposures.list({ release_id: offer.release_id, session_id }))[0];
  if (!(await find())) {
    await recordProblem(context, {
      ...{
        session_id,
        project_id,
        at,
        environment,
        user_id: context.store.viewer ?? null,
        offers: [offer],
        blocked: [],
      },
      ...{ receipt: newId("rcp"), kind: "call", query: "A lesson from the briefing" },
    });
  }
  return find();
}

/** The retry breaker counts every deviation, and the lesson's record only the last outcome. */
function unreported(sightings: readonly Sighting[], last: Sighting, exposure: Exposure): Sighting[] {
  const deviations = sightings.filter(({ outcome, followed }) => followed && outcome === "deviated");
  const fresh = deviations.slice(exposure.deviations);
  if (deviations.includes(last)) return fresh;
  const followed = last.followed && exposure.arm === "shown";
  const isKnown = fresh.length === 0 && exposure.outcome === last.outcome && exposure.followed === followed;
  return isKnown ? [] : [...fresh, last];
}

/** An error that no lesson answered is solved once the same job works. That is what exploration is measured by. */
async function settleUnaided(
  { store }: Context,
  { receipt, at }: Problem,
  { steps }: Session,
): Promise<void> {
  const [failed, ...later] = steps.filter(({ step }) => step.at >= at);
  if (failed?.step.at !== at) return;
  const solvedAt = later.findIndex(
    ({ worked, jobs }) => worked && jobs.some((job) => failed.jobs.includes(job)),
  );
  if (solvedAt >= 0)
    await store.exposures.settleProblem(receipt, {
      outcome: "succeeded",
      followed: false,
      steps: solvedAt + 1,
    });
}

/** What one step showed about a lesson. */
interface Sighting {
  outcome: Outcome;
  followed: boolean;
  /** The host gave the result, and it was not read from the output. */
  observed: boolean;
}

/**
 * What a session's steps show about a lesson, in order. A step bears on it if it follows its advice, is a call that
 * it speaks against, meets its error, or retries a call that did. Nothing here depends on whether the session saw
 * the lesson, so a holdout is judged alike.
 */
function watchLesson(given: LessonContent, steps: readonly ReadStep[]): Sighting[] {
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

    const seen = { followed, observed: step.exit_code !== undefined || step.tool !== SHELL_TOOL };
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
