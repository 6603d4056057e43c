import type { Context } from "../../core/context.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Exposure, Offer, Problem } from "../../core/records/exposure.ts";
import { commonFacts } from "../../memory/index.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { withFlag } from "../lifecycle/flags.ts";
import { requeue } from "../lifecycle/transitions.ts";
import { EXPOSURE_CAP } from "../rules/decide.ts";

export type NewProblem = Omit<Problem, "outcome" | "followed" | "steps">;

interface Occasion {
  session_id: string;
  anonymous: boolean;
  project_id: string | null;
  environment: Environment;
  at: string;
}

/** Records a request for lessons and the exposures that it led to. With no session, its receipt stands for one. */
export async function recordProblem(context: Context, problem: NewProblem): Promise<void> {
  const open = { ...problem, outcome: null, followed: null, steps: null };
  if (problem.offers.length === 0) return context.store.exposures.addProblem(open);
  const { receipt, session_id, project_id, at } = problem;
  // Exposures narrow a lesson and explain its decay, for everyone who uses it.
  const environment = commonFacts(problem.user_id, problem.environment);
  const occasion = { session_id, anonymous: session_id === receipt, project_id, environment, at };
  await atGate(context, async (inner) => {
    await inner.store.exposures.addProblem(open);
    for (const offer of problem.offers) await expose(inner, offer, occasion);
  });
}

export function newExposure(offer: Offer, occasion: Occasion): Exposure {
  const unreported = { outcome: null, followed: null, reported_by: null, reported_at: null, position: null };
  return { ...offer, ...occasion, ...unreported, verified: false, deviations: 0, note: null };
}

async function expose(context: Context, offer: Offer, occasion: Occasion): Promise<void> {
  const { exposures } = context.store;
  const [known] = await exposures.list({ release_id: offer.release_id, session_id: occasion.session_id });
  const nowShown = known?.arm !== "shown" && offer.arm === "shown";
  if (known && !nowShown && (known.arm !== "unoffered" || known.outcome !== null)) return;
  // An arm that changes, or is drawn after the outcome is known, is no fair draw.
  const fair = offer.randomised && known?.arm !== "held_out" && known?.outcome == null;
  await exposures.save(known ? { ...known, arm: offer.arm, randomised: fair } : newExposure(offer, occasion));
  if (context.policy === "solo" && nowShown && !occasion.anonymous) await enforceCap(context, offer);
}

/** Only named sessions count, since twenty look-ups with no session may well be one person's. */
async function enforceCap(context: Context, { lesson_id, version, release_id }: Offer): Promise<void> {
  const lesson = await context.store.lessons.get(lesson_id, version);
  if (lesson?.status !== "canary" || lesson.tally.verified_successes > 0) return;
  if ((await context.store.exposures.count({ release_id, arm: "shown", anonymous: false })) < EXPOSURE_CAP)
    return;
  const reason = `${EXPOSURE_CAP} sessions saw it, with no verified success.`;
  await requeue(context, withFlag(lesson, "unproven", reason), reason);
}
