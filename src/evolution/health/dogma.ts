import { z } from "zod";
import type { Problem } from "../../core/records/exposure.ts";

const ratesSchema = z.object({
  problems: z.number(),
  exploration_rate: z
    .number()
    .describe("The share of solved problems in which no offered lesson was followed"),
  reuse_rate: z.number().describe("The share of all problems in which one was"),
});

const halfSchema = ratesSchema.extend({
  steps: z.number().nullable().describe("The mean for a new problem"),
});

export const dogmaSchema = ratesSchema.extend({
  flagged: z.boolean(),
  earlier: halfSchema,
  later: halfSchema,
  periods: z
    .array(ratesSchema.extend({ from: z.string() }))
    .describe("Equal numbers of problems, oldest first"),
  next_step: z.string(),
});

export type Dogma = z.infer<typeof dogmaSchema>;
type Half = z.infer<typeof halfSchema>;
export type Worked = Pick<Problem, "query" | "at" | "outcome" | "followed" | "steps">;

interface Comparison {
  earlier: Half;
  later: Half;
  /** Reuse rose and exploration fell. */
  hardened: boolean;
  /** Undefined where steps are unknown. */
  slower: boolean | undefined;
}

const FEWEST_PER_HALF = 5;
const MOST_PERIODS = 20;
const NOTABLE_SHIFT = 0.15;
const NOTABLY_MORE_STEPS = 1.15;
/** Runs from before lessons were asked for are a rougher yardstick, so more is asked of a rise against them. */
const FAR_MORE_STEPS = 1.5;

/**
 * Compares the later half of `problems` with the earlier, or else all of them with the `baseline` from before any
 * lesson was asked for. More reuse and less exploration is also what healthy learning looks like, so it is dogma
 * only when new problems have become harder as well.
 */
export function findDogma(problems: readonly Worked[], baseline: readonly Worked[] = []): Dogma {
  const middle = Math.floor(problems.length / 2);
  const halves = compare(problems.slice(0, middle), problems.slice(middle), NOTABLY_MORE_STEPS);
  const overall = compare(baseline, problems, FAR_MORE_STEPS);
  const { hardened, slower, earlier, later } = !halves.hardened && overall.hardened ? overall : halves;
  return {
    flagged: hardened && slower === true,
    ...ratesOf(problems),
    earlier,
    later,
    periods: periodsOf(problems),
    next_step: advice(hardened, slower),
  };
}

function compare(before: readonly Worked[], since: readonly Worked[], moreSteps: number): Comparison {
  const firsts = new Set(
    new Map(
      [...before, ...since].reverse().map((problem) => [problem.query.toLowerCase(), problem]),
    ).values(),
  );
  const [earlier, later] = [halfOf(before, firsts), halfOf(since, firsts)];
  return {
    earlier,
    later,
    hardened:
      Math.min(before.length, since.length) >= FEWEST_PER_HALF &&
      later.reuse_rate - earlier.reuse_rate >= NOTABLE_SHIFT &&
      earlier.exploration_rate - later.exploration_rate >= NOTABLE_SHIFT,
    slower:
      earlier.steps === null || later.steps === null ? undefined : later.steps > earlier.steps * moreSteps,
  };
}

function ratesOf(problems: readonly Worked[]): z.infer<typeof ratesSchema> {
  const solved = problems.filter(({ outcome }) => outcome === "succeeded");
  const followed = (among: readonly Worked[]): number =>
    among.filter((problem) => problem.followed === true).length;
  return {
    problems: problems.length,
    exploration_rate: solved.length === 0 ? 0 : 1 - followed(solved) / solved.length,
    reuse_rate: problems.length === 0 ? 0 : followed(problems) / problems.length,
  };
}

/**
 * A problem is new if no lesson served it, or it was never asked before. A known problem in new words is quick, and
 * must not hide slow ones of the first sort. Where nothing is new, the repeats are all there is to measure.
 */
function halfOf(problems: readonly Worked[], firsts: ReadonlySet<Worked>): Half {
  const measured = problems.filter(({ steps }) => steps !== null);
  const unserved = measured.filter(({ followed }) => followed !== true);
  const fresh = measured.filter((problem) => problem.followed !== true || firsts.has(problem));
  const means = [fresh.length > 0 ? fresh : measured, unserved.length > 1 ? unserved : []]
    .filter((group) => group.length > 0)
    .map((group) => group.reduce((sum, { steps }) => sum + (steps ?? 0), 0) / group.length);
  return { ...ratesOf(problems), steps: means.length === 0 ? null : Math.max(...means) };
}

function periodsOf(problems: readonly Worked[]): Dogma["periods"] {
  const amount = Math.min(MOST_PERIODS, Math.floor(problems.length / FEWEST_PER_HALF));
  return Array.from({ length: amount }, (_, index) => {
    const period = problems.slice(
      (index * problems.length) / amount,
      ((index + 1) * problems.length) / amount,
    );
    return { from: period[0]?.at ?? "", ...ratesOf(period) };
  });
}

function advice(hardened: boolean, slower: boolean | undefined): string {
  if (!hardened) return "Nothing to do.";
  if (slower === undefined)
    return "Reuse is rising and exploration falling. Report steps with outcomes, to see whether that costs anything.";
  if (!slower) return "Nothing to do: reuse is rising, and new problems take no more steps than before.";
  return "Lessons are crowding out fresh attempts. Set exploration_share (0.1, say) to withhold them now and then, and narrow the most used ones.";
}
