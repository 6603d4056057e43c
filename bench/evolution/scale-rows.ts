import { type Hardwon, open } from "../../src/index.ts";
import { type Random, seeded } from "./random.ts";

const SIZES = [200, 2000];
const REPEATS = 10;
const VOCABULARY = 3000;
const PRECONDITIONS = { must: ["os = linux"], must_not: [], typical_env: { os: "linux" } };
const PLACE = { environment: { os: "linux" } };

/** CPU milliseconds a call, in a project with few lessons and with many. Half of them are released. */
export async function scaleRows(): Promise<Record<string, Record<string, number>>> {
  const memory = await open({ db: ":memory:", project: "bench" });
  const random = seeded(1);
  const query = phrase(seeded(1));
  const calls: Record<string, () => Promise<unknown>> = {
    playbook_save: () => save(memory, random),
    playbook_recall: () => memory.playbookRecall({ query, ...PLACE }),
    action_check: () => memory.actionCheck({ tool: "shell", input: { command: "npm test" }, ...PLACE }),
    "lesson_list, 50": () => memory.lessonList({ limit: 50 }),
    "lesson_list, all": () => memory.lessonList(),
    review_queue: () => memory.reviewQueue(),
  };
  const rows: Record<string, Record<string, number>> = {};
  for (const size of SIZES) {
    for (let held = (await memory.lessonList({ limit: 1 })).total; held < size; held++) {
      const id = await save(memory, random);
      if (held % 2 === 0) await memory.lessonApprove({ id });
    }
    for (const [name, call] of Object.entries(calls))
      rows[name] = { ...rows[name], [`${size} lessons`]: await cpuMs(call) };
  }
  await memory.close();
  return rows;
}

async function save(memory: Hardwon, random: Random): Promise<string> {
  const [symptom, title] = [phrase(random), phrase(random)];
  const steps = [`Run \`make ${phrase(random)}\`, then try again`];
  return (await memory.playbookSave({ title, symptom, steps, preconditions: PRECONDITIONS })).id;
}

function phrase(random: Random): string {
  return Array.from({ length: 5 }, () => `term${Math.floor(random() * VOCABULARY).toString(36)}`).join(" ");
}

async function cpuMs(call: () => Promise<unknown>): Promise<number> {
  await call();
  const before = process.cpuUsage();
  for (let repeat = 0; repeat < REPEATS; repeat++) await call();
  const { user, system } = process.cpuUsage(before);
  return Math.round((user + system) / REPEATS / 100) / 10;
}
