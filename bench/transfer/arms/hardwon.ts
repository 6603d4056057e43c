import { join } from "node:path";
import type { Lesson } from "../../../src/core/records/lesson.ts";
import { open } from "../../../src/index.ts";
import type { Advice, Memory, PlainLesson } from "../memory.ts";

export interface Learner extends Memory {
  /** What it has released, once trained. */
  released: Lesson[];
}

/** Hardwon through its SDK, with a scripted maintainer who approves every candidate that passed the three checks. */
export async function hardwon(folder: string): Promise<Learner> {
  const memory = await open({ db: join(folder, "store.db") });
  const released: Lesson[] = [];
  return {
    released,
    async train(trajectories) {
      for (const trajectory of trajectories) await memory.call("trajectory_record", trajectory);
      for (const lesson of (await memory.call("memory_consolidate", {})).created) {
        const unpassed = Object.values(lesson.checks).find(({ verdict }) => verdict !== "passed");
        if (unpassed) {
          console.error(`Not approved: ${lesson.title}. ${unpassed.findings[0]?.message}`);
          continue;
        }
        const { id, content_hash, status } = lesson;
        released.push(
          status === "candidate" ? await memory.call("lesson_approve", { id, content_hash }) : lesson,
        );
      }
    },
    async advise({ task, ...place }, { output }) {
      return (await memory.call("playbook_recall", { ...place, query: output })).applicable.map(adviceOf);
    },
    async report({ session_id }, { id }, worked) {
      await memory.call("playbook_save", { id, session_id, outcome: worked ? "succeeded" : "deviated" });
    },
    close: () => memory.close(),
  };
}

/** The lessons for the other arms. Those that read the same come once, so that copies don't crowd out the rest. */
export function plainLessons(lessons: readonly Lesson[]): PlainLesson[] {
  const plain = new Map<string, PlainLesson>();
  for (const lesson of lessons) {
    const advice = adviceOf(lesson);
    const same = plain.get(advice.text) ?? { ...advice, projects: [] };
    if (lesson.project !== null) same.projects.push(lesson.project);
    plain.set(advice.text, same);
  }
  return [...plain.values()];
}

function adviceOf({ id, title, symptom = "", steps = [] }: Lesson): Advice {
  return { id, text: [symptom, title, ...steps].join("\n") };
}
