import { hasWorked, randomFor, type Task, work } from "./agent.ts";
import type { Family, Fix } from "./family.ts";
import type { Memory, Trajectory } from "./memory.ts";
import type { Project, Workshop } from "./workshop.ts";

/** For each variant of each family. */
export const SIZES = { train: { projects: 3, sessions: 4 }, test: { projects: 3, sessions: 3 } };
export const DRIFT_SESSIONS = 20;

/** How one test task went. Right and wrong are settled by running the fix in the task's project. */
export interface Result {
  task: Task;
  offeredWrong: boolean;
  wrongFirst: boolean;
  rightFirst: boolean;
  /** Some advice quoted none of the fixes that the agent knows, so it could be neither tried nor judged. */
  offeredOther: boolean;
  wasted: number;
  solved: boolean;
}

/**
 * Generates the projects of a phase, `jobs` at a time, and runs every fix in each, so that the sessions only look
 * results up. A project's name says nothing of what it is like.
 */
export async function tasksOf(
  workshop: Workshop,
  families: readonly Family[],
  phase: keyof typeof SIZES,
  { seed, jobs }: { seed: number; jobs: number },
): Promise<Task[]> {
  const { projects, sessions } = SIZES[phase];
  const wanted = families.flatMap((family) =>
    Object.entries(family.variants).flatMap(([name, variant]) =>
      numbers(projects).map((index) => ({
        family,
        name,
        variant,
        random: randomFor(seed, family.name, name, phase, index),
      })),
    ),
  );
  const tasks: Task[][] = [];
  const unfair = new Set<string>();
  const queue = wanted.entries();
  const worker = async (): Promise<void> => {
    for (const [index, { family, name, variant, random }] of queue) {
      const project = await workshop.generate(
        `project-${random().toString(36).slice(2, 10)}`,
        variant(random),
      );
      const working = await whatWorks(workshop, family, project);
      // A project is a fair puzzle if it shows the symptom, and exactly one of the family's fixes works in it.
      if (working.length !== 1 || working[0]?.[0] === family.first)
        unfair.add(`${family.name}, ${name}: ${JSON.stringify(working)}`);
      tasks[index] = numbers(sessions).map((number) => ({ family, project, number }));
    }
  };
  await Promise.all(numbers(jobs).map(worker));
  if (unfair.size > 0)
    throw new Error(`One fix should work in each project, but:\n${[...unfair].join("\n")}`);
  return tasks.flat();
}

async function whatWorks(workshop: Workshop, { first, fixes }: Family, project: Project): Promise<Fix[]> {
  const working: Fix[] = [];
  for (const fix of [[first], ...fixes]) {
    if (hasWorked(await workshop.run(project, fix))) working.push(fix);
  }
  return working;
}

/** The agent works with no memory. */
export async function trainingRuns(workshop: Workshop, tasks: readonly Task[]): Promise<Trajectory[]> {
  const trajectories: Trajectory[] = [];
  for (const task of tasks) trajectories.push((await work(workshop, task)).trajectory);
  return trajectories;
}

export async function test(workshop: Workshop, tasks: readonly Task[], memory: Memory): Promise<Result[]> {
  const results: Result[] = [];
  for (const task of tasks) {
    const { trajectory, advised, unusable, wasted } = await work(workshop, task, memory);
    const works: boolean[] = [];
    for (const fix of advised) works.push(hasWorked(await workshop.run(task.project, fix)));
    const solved = trajectory.outcome === "succeeded";
    results.push({
      task,
      offeredWrong: works.includes(false),
      wrongFirst: works[0] === false,
      offeredOther: unusable > 0,
      rightFirst: works[0] === true,
      wasted,
      solved,
    });
  }
  return results;
}

/** A project of each family that has an upgrade, as it is after the upgrade. */
export async function upgradedTasks(
  workshop: Workshop,
  families: readonly Family[],
  seed: number,
): Promise<Task[]> {
  const tasks: Task[] = [];
  for (const family of families) {
    const layout = family.upgraded?.(randomFor(seed, family.name, "drift"));
    if (layout)
      tasks.push({ family, project: await workshop.generate(`upgraded-${tasks.length}`, layout), number: 0 });
  }
  return tasks;
}

/** The last of a series of sessions in which the memory still offered a fix that fails. 0 if it never did. */
export async function drift(workshop: Workshop, task: Task, memory: Memory): Promise<number> {
  const series = numbers(DRIFT_SESSIONS).map((number) => ({ ...task, number }));
  return (await test(workshop, series, memory)).findLastIndex(({ offeredWrong }) => offeredWrong) + 1;
}

function numbers(count: number): number[] {
  return Array.from({ length: count }, (_, index) => index);
}
