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
type Worked = Pick<Problem, "query" | "at" | "outcome" | "followed" | "steps">;

const FEWEST_PER_HALF = 5;
const MOST_PERIODS = 20;
const NOTABLE_SHIFT = 0.15;
const NOTABLY_MORE_STEPS = 1.15;

/**
 * Compares the later half of `problems` with the earlier. More reuse and less exploration is also what healthy
 * learning looks like, so it is dogma only when new problems have become harder as well.
 */
export function findDogma(problems: readonly Worked[]): Dogma {
  const firsts = new Set(
    new Map(problems.toReversed().map((problem) => [problem.query.toLowerCase(), problem])).values(),
  );
  const isNew = (problem: Worked): boolean => firsts.has(problem) || problem.followed !== true;
  const middle = Math.floor(problems.length / 2);
  const [earlier, later] = [halfOf(problems.slice(0, middle), isNew), halfOf(problems.slice(middle), isNew)];

  const hardened =
    middle >= FEWEST_PER_HALF &&
    later.reuse_rate - earlier.reuse_rate >= NOTABLE_SHIFT &&
    earlier.exploration_rate - later.exploration_rate >= NOTABLE_SHIFT;
  const slower =
    earlier.steps === null || later.steps === null
      ? undefined
      : later.steps > earlier.steps * NOTABLY_MORE_STEPS;
  const flagged = hardened && slower === true;
  return {
    flagged,
    ...ratesOf(problems),
    earlier,
    later,
    periods: periodsOf(problems),
    next_step: advice(hardened, slower),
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

/** Where every problem has been seen before, the repeats are all there is to measure. */
function halfOf(problems: readonly Worked[], isNew: (problem: Worked) => boolean): Half {
  const measured = problems.filter(({ steps }) => steps !== null);
  const counted = measured.some(isNew) ? measured.filter(isNew) : measured;
  const total = counted.reduce((sum, { steps }) => sum + (steps ?? 0), 0);
  return { ...ratesOf(problems), steps: counted.length === 0 ? null : total / counted.length };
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
