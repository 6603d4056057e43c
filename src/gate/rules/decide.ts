import type { Policy } from "../../core/actor.ts";
import type { Tally } from "../../core/records/stored-lesson.ts";
import { reasonToDemote } from "./demotion.ts";
import { LONGEST_TRIAL, trialVerdict } from "./sequential-test.ts";

export const SUCCESSES_TO_PROMOTE = 5;
export const EXPOSURE_CAP = 20;

export interface Decision {
  step: "promote" | "demote" | "roll_back" | "ask_maintainer";
  reason: string;
}

export interface DecisionSettings {
  policy: Policy;
  min_success_rate: number;
}

/** What the outcomes so far call for, if anything. The demotion rules rest during a team canary. */
export function decide(
  status: "canary" | "active",
  tally: Tally,
  settings: DecisionSettings,
): Decision | undefined {
  if (status === "canary" && settings.policy === "team") return decideTrial(tally);
  const reason = reasonToDemote(tally.health, settings.min_success_rate, tally.proof);
  if (reason) return { step: "demote", reason };
  if (status === "canary" && tally.verified_successes >= SUCCESSES_TO_PROMOTE) {
    return { step: "promote", reason: `it worked in ${tally.verified_successes} sessions` };
  }
  return undefined;
}

function decideTrial({ trial }: Tally): Decision | undefined {
  const { exposed, held_out } = trial;
  const score = `${exposed.wins} of ${exposed.uses} sessions succeeded with it, and ${held_out.wins} of ${held_out.uses} without`;
  switch (trialVerdict(trial)) {
    case "helps":
      return { step: "promote", reason: score };
    case "harms":
      return { step: "roll_back", reason: score };
    case "undecided":
      return { step: "ask_maintainer", reason: `${LONGEST_TRIAL} uses have not settled it: ${score}` };
    case "running":
      return undefined;
  }
}
