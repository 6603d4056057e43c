// When a pause begins and when it lets a probe through. One failure can't tell a flaky service from a dead one, so a
// target's record decides the first, and a limit on the runs held back bounds what a wrong guess costs.

import type { Context } from "../../core/context.ts";
import { isReleased } from "../../core/records/stored-lesson.ts";
import { isPause } from "../../core/records/task.ts";
import { count } from "../../core/wording.ts";
import { atGate } from "../lifecycle/at-gate.ts";
import { withdraw } from "../lifecycle/transitions.ts";
import { isDerived } from "../rules/release-policy.ts";
import { chooseStrategies, type Occasion } from "./choose-strategies.ts";
import type { Scope } from "./task-conditions.ts";

const ATTEMPTS_KEPT = 30;
const FAILURES_IN_A_ROW = 3;
const FIRST_SKIPS = 3;
const SKIPS_GROWTH = 4;

/** Adds an attempt to the records of its target and of its exact task, and says which of the two now seem down. */
export function trackAttempt(
  outer: Context,
  { project, task }: Occasion,
  worked: boolean,
): Promise<Record<Scope, boolean>> {
  return atGate(outer, async ({ store }) => {
    const track = async (scope: Scope): Promise<boolean> => {
      const name = `attempts:${scope}:${task[scope]}:${project.id}`;
      const record = [...((await store.state.get<boolean[]>(name)) ?? []), worked].slice(-ATTEMPTS_KEPT);
      await store.state.set(name, record);
      return seemsDown(record);
    };
    return { target: await track("target"), exact: await track("exact") };
  });
}

/**
 * What has never worked is down at its first failure. What has worked must fail three times in a row, and once more
 * for each time that it recovered, but never more often than it has worked.
 */
function seemsDown(record: readonly boolean[]): boolean {
  const streak = record.length - 1 - record.lastIndexOf(true);
  const successes = record.filter((worked) => worked).length;
  const recoveries = record.filter((worked, at) => worked && record[at - 1] === false).length;
  return streak > 0 && streak >= Math.min(successes, FAILURES_IN_A_ROW + recoveries);
}

/**
 * Counts a run that a pause held back. After 3 the pause lapses early, and each renewal allows four times as many. A
 * wait that the other side or a person asked for is kept in full.
 */
export async function countSkip(outer: Context, occasion: Occasion, lesson_id: string): Promise<void> {
  const chosen = (await chooseStrategies(outer, occasion)).find(
    ({ lesson }) => lesson.id === lesson_id,
  )?.lesson;
  if (
    !chosen ||
    !isDerived(chosen) ||
    !isPause(chosen.strategy?.name) ||
    chosen.strategy.seconds !== undefined
  )
    return;
  await atGate(outer, async (context) => {
    const pause = await context.store.lessons.get(chosen.id, chosen.version);
    if (!pause || !isReleased(pause)) return;
    const skips = (pause.tally.skips ?? 0) + 1;
    const counted = { ...pause, tally: { ...pause.tally, skips } };
    if (skips < FIRST_SKIPS * SKIPS_GROWTH ** pause.renewals) await context.store.lessons.update(counted);
    else await withdraw(context, counted, "expired", `it held back ${count(skips, "run")}`);
  });
}
