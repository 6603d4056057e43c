import { open } from "../../src/index.ts";

const PROJECTS = 10;
const PER_SESSION = 100;
const SYLLABLES = "ba de fi go ku la me ni po ru sa te vi wo zu".split(" ");

export interface Size {
  memories: number;
  lessons: number;
}

/** Fills a store through the public operations. Of its lessons, one in four waits for review and the rest are released. */
export async function fillStore(db: string, { memories, lessons }: Size): Promise<void> {
  const memory = await open({ db });
  const words = wordSource();
  for (let session = 0; session < memories / PER_SESSION; session++) {
    await memory.retain({
      project: projectOf(session),
      session_id: `session-${session}`,
      messages: Array.from({ length: PER_SESSION }, (_, turn) => ({
        role: turn % 2 === 0 ? "user" : "assistant",
        content: `${turn % 10 === 0 ? "The deploy" : "A check"} of ${words(20)}.`,
      })),
      infer: false,
    });
  }
  for (let index = 0; index < lessons; index++) {
    const { id } = await memory.playbookSave({
      project: projectOf(index),
      title: `Rebuild ${words(4)}`,
      symptom: index % 20 === 0 ? `The deploy fails on ${words(1)}` : `Error: ${words(6)}`,
      steps: [`Run ${words(8)}.`, `Check ${words(8)}.`],
      preconditions: { must: ["os = linux"], must_not: [], typical_env: { os: "linux" } },
    });
    if (index % 4 !== 3) await memory.lessonApprove({ id });
  }
  await memory.close();
}

function projectOf(index: number): string {
  return `project-${index % PROJECTS}`;
}

/** Made-up words, the same in every run, a few of them common and most of them rare. */
function wordSource(): (amount: number) => string {
  let state = 1;
  function word(): string {
    state = (state * 48_271) % 2_147_483_647;
    const rank = Math.floor(50_000 ** (state / 2_147_483_647)) + SYLLABLES.length;
    return [...rank.toString(SYLLABLES.length)]
      .map((digit) => SYLLABLES[Number.parseInt(digit, SYLLABLES.length)])
      .join("");
  }
  return (amount) => Array.from({ length: amount }, word).join(" ");
}
