import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { availableParallelism, tmpdir } from "node:os";
import { basename, join, resolve } from "node:path";
import { pathToFileURL } from "node:url";
import { parseArgs } from "node:util";
import { loadEmbedding } from "./arms/embedding.ts";
import { hardwon, type Learner, plainLessons } from "./arms/hardwon.ts";
import { mem0 } from "./arms/mem0.ts";
import { byNearestProject } from "./arms/nearest-project.ts";
import { bySimilarity, everyProject, ownProject } from "./arms/similarity.ts";
import { FAMILY_SETS } from "./families/index.ts";
import type { Family } from "./family.ts";
import { installTools } from "./install-tools.ts";
import type { Memory, OpenMemory } from "./memory.ts";
import { DRIFT_SESSIONS, drift, type Result, tasksOf, test, trainingRuns, upgradedTasks } from "./phases.ts";
import { plot } from "./plot.ts";
import { type Score, scoreOf, scoreTable } from "./score.ts";
import { findProgram, Workshop } from "./workshop.ts";

const { values: options } = parseArgs({
  options: {
    memory: { type: "string", multiple: true, default: [] },
    family: { type: "string", multiple: true, default: [] },
    seed: { type: "string", default: "1" },
    jobs: { type: "string", default: `${availableParallelism()}` },
    plot: { type: "string" },
    results: { type: "string" },
    verbose: { type: "boolean", default: false },
  },
});
const [seed, jobs] = [Number(options.seed), Number(options.jobs)];
if (![seed, jobs].every((value) => Number.isInteger(value) && value > 0))
  throw new Error("--seed and --jobs take whole numbers above 0.");

const embed = await loadEmbedding();
const OTHER_ARMS: [string, OpenMemory][] = [
  ["No memory", async () => ({ train: async () => undefined, advise: async () => [] })],
  ["Similarity", async () => bySimilarity(embed, everyProject)],
  ["Project scope", async () => bySimilarity(embed, ownProject)],
  ["mem0", (folder) => mem0(folder, embed)],
  ["Nearest project", async () => byNearestProject(embed)],
];
for (const file of options.memory) {
  const { default: openMemory } = await import(pathToFileURL(resolve(file)).href);
  if (typeof openMemory !== "function")
    throw new Error(`${file} must export by default a function that opens a Memory.`);
  OTHER_ARMS.push([basename(file), openMemory]);
}

installTools();
const root = await mkdtemp(join(tmpdir(), "hardwon-transfer-"));
const workshop = new Workshop(root, options.results);
const arms = new Map<string, Memory>();
try {
  await compare(chosenFamilies());
} finally {
  for (const memory of arms.values()) await memory.close?.();
  await workshop.close();
  await rm(root, { recursive: true });
}

async function compare(families: Family[]): Promise<void> {
  const learner = await train(families);
  const tasks = await tasksOf(workshop, families, "test", { seed, jobs });
  const results = new Map<string, Result[]>();
  for (const [name, memory] of arms) {
    console.error(`Testing ${name}`);
    results.set(name, await test(workshop, tasks, memory));
  }
  const scores = (chosen: readonly Family[]): [string, Score][] =>
    [...results].map(([name, all]) => [
      name,
      scoreOf(all.filter(({ task }) => chosen.includes(task.family))),
    ]);

  for (const [set, members] of Object.entries({ ...FAMILY_SETS, all: families })) {
    const run = members.filter((family) => families.includes(family));
    if (run.length > 0) console.log(`\n${scoreTable(`${set} (${run.length} families)`, scores(run))}`);
  }
  const byFamily = families.map((family) => [family.name, scores([family]).at(-1)?.[1]] as [string, Score]);
  console.log(`\n${scoreTable("Hardwon, by family", byFamily)}`);
  if (options.plot) {
    const sets = Object.entries(FAMILY_SETS).filter(([, members]) =>
      members.some((one) => families.includes(one)),
    );
    await writeFile(options.plot, plot(sets.map(([set, members]) => [set, scores(members)])));
  }
  await reportDrift(families);
  console.log(
    `\nThe agent is scripted. ${workshop.calls} calls were run, and ${workshop.reused} results came from earlier runs.`,
  );
  if (options.verbose) listShared(learner);
}

/** Hardwon learns first, since the other arms hold its lessons. It is listed last. */
async function train(families: Family[]): Promise<Learner> {
  console.error("Running the training tasks");
  const trajectories = await trainingRuns(
    workshop,
    await tasksOf(workshop, families, "train", { seed, jobs }),
  );
  console.error(`Learning from ${trajectories.length} trajectories`);
  const learner = await hardwon(root);
  await learner.train(trajectories, []);
  for (const [name, openMemory] of OTHER_ARMS) {
    const memory = await openMemory(await mkdtemp(join(root, "memory-")));
    arms.set(name, memory);
    await memory.train(trajectories, plainLessons(learner.released));
  }
  arms.set("Hardwon", learner);
  const shared = learner.released.filter(({ project }) => project === null).length;
  console.log(
    `${trajectories.length} training runs gave ${learner.released.length} lessons, ${shared} of them shared.`,
  );
  return learner;
}

async function reportDrift(families: Family[]): Promise<void> {
  console.log(
    `\nAfter an upgrade, the last of ${DRIFT_SESSIONS} sessions in which a fix that fails was offered:`,
  );
  for (const task of await upgradedTasks(workshop, families, seed)) {
    const lasts: string[] = [];
    for (const [name, memory] of arms) lasts.push(`${name} ${await drift(workshop, task, memory)}`);
    console.log(`  ${task.family.name}: ${lasts.join(", ")}`);
  }
}

function listShared({ released }: Learner): void {
  for (const { project, title, steps, preconditions } of released) {
    if (project === null)
      console.log(
        `${title}\n  ${steps?.join(" ")}\n  ${JSON.stringify([preconditions?.must, preconditions?.must_not])}`,
      );
  }
}

function chosenFamilies(): Family[] {
  const all = Object.values(FAMILY_SETS).flat();
  const isAsked = ({ name }: Family): boolean =>
    options.family.length === 0 || options.family.some((part) => name.includes(part));
  const chosen = all.filter(isAsked).filter(({ name, needs }) => {
    const missing = needs.filter((program) => findProgram(program) === undefined);
    if (missing.length > 0) console.log(`Skipped "${name}": ${missing.join(", ")} not found.`);
    return missing.length === 0;
  });
  if (chosen.length === 0)
    throw new Error(`No family to run. There are: ${all.map(({ name }) => name).join("; ")}.`);
  return chosen;
}
