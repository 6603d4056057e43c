import { describeFact, type Fact, factOf, PROJECT_ALIASES } from "../../conditions/index.ts";
import type { Environment } from "../../core/records/environment.ts";
import type { Decay } from "../../core/records/reports.ts";

export interface Use {
  at: string;
  succeeded: boolean;
  environment: Environment;
}

const FEWEST_EACH_SIDE = 3;
const NOTABLE_DROP = 0.25;
/** The log-likelihood that two rates must gain over one. It is high because the best of many splits is taken. */
const CONVINCING = 4;
/** A fact goes with the fall when nearly all failures since have it, and hardly any success before did. */
const NEARLY_ALL = 0.8;
const MOST_FACTS = 3;

/** The fall that best explains `uses` (oldest first), if there is one that luck would seldom produce. */
export function findDecay(uses: readonly Use[]): Decay | undefined {
  const wins = successes(uses);
  let best: { split: number; gain: number } | undefined;
  let winsBefore = 0;
  for (const [split, use] of uses.entries()) {
    const [rest, winsSince] = [uses.length - split, wins - winsBefore];
    const fell =
      Math.min(split, rest) >= FEWEST_EACH_SIDE && winsBefore / split - winsSince / rest >= NOTABLE_DROP;
    const gain = likelihood(winsBefore, split) + likelihood(winsSince, rest) - likelihood(wins, uses.length);
    if (fell && gain > (best?.gain ?? CONVINCING)) best = { split, gain };
    winsBefore += Number(use.succeeded);
  }
  if (!best) return undefined;

  const [before, since] = [uses.slice(0, best.split), uses.slice(best.split)];
  return {
    success_before: successes(before) / before.length,
    success_since: successes(since) / since.length,
    since: since[0]?.at ?? "",
    changed: changedFacts(
      before.filter(({ succeeded }) => succeeded),
      since.filter(({ succeeded }) => !succeeded),
    ),
  };
}

function successes(uses: readonly Use[]): number {
  return uses.filter(({ succeeded }) => succeeded).length;
}

function likelihood(wins: number, uses: number): number {
  const term = (amount: number): number => (amount === 0 ? 0 : amount * Math.log(amount / uses));
  return term(wins) + term(uses - wins);
}

function changedFacts(worked: readonly Use[], failed: readonly Use[]): Decay["changed"] {
  const keys = new Set([worked.at(-1), failed.at(-1)].flatMap((use) => Object.keys(use?.environment ?? {})));
  keys.delete(PROJECT_ALIASES);
  const changes = [...keys].flatMap((key) => {
    const [earlier, later] = [worked, failed].map((uses) =>
      uses.map(({ environment }) => shown(factOf(environment, key))),
    ) as [string[], string[]];
    const [was, now] = [commonest(earlier), commonest(later)];
    const fits = shareOf(now, later) >= NEARLY_ALL && 1 - shareOf(now, earlier) >= NEARLY_ALL;
    return fits && was !== now ? [{ key, was, now }] : [];
  });
  // A fact that merely went unreported explains less than one that was seen to change.
  const doubt = ({ was, now }: Decay["changed"][number]): number =>
    Number([was, now].includes(shown(undefined)));
  return changes.sort((a, b) => doubt(a) - doubt(b)).slice(0, MOST_FACTS);
}

function shown(fact: Fact): string {
  return fact === undefined ? "unknown" : describeFact(fact);
}

function shareOf(value: string, values: readonly string[]): number {
  return values.filter((each) => each === value).length / values.length;
}

function commonest(values: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([, a], [, b]) => b - a)[0]?.[0] ?? shown(undefined);
}
