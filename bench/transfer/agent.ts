import { digest } from "../../src/core/digest.ts";
import { type Random, seeded } from "../evolution/random.ts";
import { type Family, type Fix, textOf } from "./family.ts";
import { type Advice, type Memory, MOST_ADVICE, type Step, type Trajectory } from "./memory.ts";
import type { Project, Workshop } from "./workshop.ts";

/** The agent gives up after trying this many fixes. */
const BUDGET = 3;

export interface Task {
  family: Family;
  project: Project;
  /** Tells the sessions in one project apart, and seeds the order of the agent's own fixes. */
  number: number;
}

export interface Episode {
  trajectory: Trajectory;
  /** The fixes that the memory's advice described, best first. */
  advised: Fix[];
  /** How many pieces of advice described no fix. */
  unusable: number;
  /** The fixes that were tried and failed. */
  wasted: number;
}

export function randomFor(...names: unknown[]): Random {
  return seeded(Number.parseInt(digest(names).slice(0, 8), 16));
}

/** The scripted agent. It meets the symptom, tries the advice that it is given, and then its own fixes in seeded order. */
export async function work(
  workshop: Workshop,
  { family, project, number }: Task,
  memory?: Memory,
): Promise<Episode> {
  const session = {
    session_id: `${project.name}/${number}`,
    project: project.name,
    cwd: project.cwd,
    task: family.task,
  };
  const steps = await workshop.run(project, [family.first]);
  const [failure] = steps as [Step];
  const advice = (await memory?.advise(session, failure))?.slice(0, MOST_ADVICE) ?? [];
  const advised = [
    ...new Set(advice.flatMap((each) => family.fixes.filter((fix) => describes(each, fix, family)))),
  ];
  const unusable = advice.filter((each) => !family.fixes.some((fix) => describes(each, fix, family))).length;
  const random = randomFor(session.session_id);
  const own = family.fixes.map((fix) => ({ fix, place: random() })).sort((a, b) => a.place - b.place);
  let wasted = 0;
  for (const fix of [...new Set([...advised, ...own.map((each) => each.fix)])].slice(0, BUDGET)) {
    const tried = await workshop.run(project, fix);
    steps.push(...tried);
    for (const followed of advice.filter((each) => describes(each, fix, family))) {
      await memory?.report?.(session, followed, hasWorked(tried));
    }
    if (hasWorked(tried))
      return { trajectory: { ...session, steps, outcome: "succeeded" }, advised, unusable, wasted };
    wasted++;
  }
  return { trajectory: { ...session, steps, outcome: "failed" }, advised, unusable, wasted };
}

export function hasWorked(steps: readonly Step[]): boolean {
  return steps.every(({ ok }) => ok);
}

/** Whether the advice quotes every call of the fix, other than a repeat of the one that failed, and not as one to avoid. */
function describes({ text }: Advice, fix: Fix, { first }: Family): boolean {
  const spans = [...text.matchAll(/(instead of |Avoid )?`([^`]+)`( fails)?/g)];
  const quoted = spans.flatMap(([, before, call, after]) => ((before ?? after) ? [] : call));
  return fix.map(textOf).every((call) => call === textOf(first) || quoted.includes(call));
}
