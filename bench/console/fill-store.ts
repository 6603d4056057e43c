import { type Hardwon, open } from "../../src/index.ts";
import { madeUpWords, type Words, wordAt } from "./made-up-words.ts";

const PROJECTS = 10;
const PER_SESSION = 100;
const STATEMENTS = 10;
const LEARNED_SHARE = 0.05;
const USES = 20;
const USUAL = { os: "linux" };

export interface Size {
  memories: number;
  lessons: number;
}

/** Fills a store through the public operations, as docs/benchmarks/console.md describes. */
export async function fillStore(db: string, { memories, lessons }: Size): Promise<void> {
  const memory = await open({ db, policy: "team" });
  const words = madeUpWords();
  const learned = lessons * LEARNED_SHARE;
  await learnLessons(memory, learned);
  for (let index = 0; index < lessons - learned; index++) await addLesson(memory, index, words);
  for (let session = 0; session < memories / PER_SESSION; session++) await addSession(memory, session, words);
  await memory.close();
}

/** Facts are drawn from one message in ten. The first gives a value that the next session changes. */
async function addSession(memory: Hardwon, session: number, words: Words): Promise<void> {
  const pair = Math.floor(session / 2);
  const owner = { project: projectOf(pair), session_id: `session-${session}` };
  const statements = Array.from({ length: STATEMENTS }, (_, turn) => ({
    role: "user",
    content: `The ${wordAt(turn === 0 ? pair * STATEMENTS : session * STATEMENTS + turn)} port is ${8000 + session}.`,
  }));
  const messages = Array.from({ length: PER_SESSION - 2 * STATEMENTS }, (_, turn) => ({
    role: turn % 2 === 0 ? "assistant" : "user",
    content: `${turn % 10 === 0 ? "The deploy" : "A check"} of ${words(20)}.`,
  }));
  await memory.retain({ ...owner, messages: statements });
  await memory.retain({ ...owner, messages, infer: false });
  if (session % 10 === 9) await memory.sessionSummarize(owner);
}

/** Each is learned from two runs that met one error and cured it in the same way. */
async function learnLessons(memory: Hardwon, amount: number): Promise<void> {
  for (let run = 0; run < 2 * amount; run++) {
    const [index, tool] = [Math.floor(run / 2), "shell"];
    const name = `${wordAt(index)}kit`;
    const input = { command: `python -m ${name}` };
    await memory.trajectoryRecord({
      project: projectOf(index),
      session_id: `learned-${run}`,
      task: `Run ${name}`,
      outcome: "succeeded",
      steps: [
        { tool, input, output: `ModuleNotFoundError: No module named '${name}'`, ok: false },
        { tool, input: { command: `pip install ${name}` }, output: "Installed", ok: true },
        { tool, input, output: "Done", ok: true },
      ],
    });
  }
  const { created } = await memory.memoryConsolidate();
  if (created.length !== amount) throw new Error(`Learned ${created.length} lessons, not ${amount}.`);
  for (const { id } of created) await memory.lessonApprove({ id });
}

/** It cites a run that shows its failure and its fix. One in four waits for review, and one in twenty has been used. */
async function addLesson(memory: Hardwon, index: number, words: Words): Promise<void> {
  const [project, session_id] = [projectOf(index), `run-${index}`];
  const symptom = index % 20 === 0 ? `The deploy fails on ${wordAt(index)}` : `Error: ${words(6)}`;
  const [failing, fix] = [`make ${words(2)}`, `make ${words(2)}`];
  await memory.trajectoryRecord({
    project,
    session_id,
    task: `Build ${words(8)}`,
    environment: USUAL,
    outcome: "succeeded",
    steps: [
      { tool: "shell", input: { command: failing }, output: symptom, ok: false },
      { tool: "shell", input: { command: fix }, output: words(20), ok: true },
    ],
  });
  const { id } = await memory.playbookSave({
    project,
    title: `Rebuild ${words(4)}`,
    symptom,
    steps: [`Run \`${fix}\`.`, `Check ${words(8)}.`],
    preconditions: { must: ["os = linux"], must_not: [], typical_env: USUAL },
    evidence: [session_id],
  });
  if (index % 4 === 3) return;
  await memory.lessonApprove({ id, override: true, reason: "A benchmark has one maintainer" });
  for (let use = 0; index % 20 === 1 && use < USES; use++) {
    const request = { project, query: symptom, environment: USUAL, session_id: `use-${index}-${use}` };
    const { receipt } = await memory.playbookRecall(request);
    await memory.outcomeReport({ receipt, outcome: use % 5 === 4 ? "failed" : "succeeded", steps: 5 });
  }
}

function projectOf(index: number): string {
  return `project-${index % PROJECTS}`;
}
