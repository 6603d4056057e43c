import type { Embedder } from "../../src/index.ts";
import { readLocomo } from "../recall/datasets.ts";

export const DIMENSIONS = 384;
const TOPICS = 1024;

export interface Workload {
  /** The same texts for the same range, whoever asks. */
  texts(start: number, count: number): string[];
  queries: string[];
}

/** Any number of texts with the words of real talk: each joins the halves of two LoCoMo turns. */
export function readWorkload(data: string): Workload {
  const histories = readLocomo(data);
  const turns = histories.flatMap(({ sessions }) => sessions.flatMap((session) => session.turns));
  const words = turns.map(({ content }) => content.split(" "));

  function text(index: number): string {
    const own = index % turns.length;
    const first = words[own] ?? [];
    const second = words[(own + Math.floor(index / turns.length) * 37) % turns.length] ?? [];
    const halves = [...first.slice(0, first.length >> 1), ...second.slice(second.length >> 1)];
    return `${turns[own]?.name}: ${halves.join(" ")}`;
  }

  const questions = histories.flatMap((history) => history.questions.map((question) => question.text));
  return {
    texts: (start, count) => Array.from({ length: count }, (_, offset) => text(start + offset)),
    // In steps of a prime, so that any first few are spread over all the conversations.
    queries: questions.map((_, index) => questions[(index * 101) % questions.length] as string),
  };
}

const topics = Array.from({ length: TOPICS }, (_, topic) =>
  Array.from(
    { length: DIMENSIONS },
    (_, dimension) => (Math.sin((topic * DIMENSIONS + dimension + 1) * 12.9898) * 43758.5453) % 1,
  ),
);

/** A mix of two topics that the text's last characters pick. It costs microseconds, so no model is being timed. */
export function vectorOf(text: string): number[] {
  let hash = 0;
  for (let index = Math.max(0, text.length - 24); index < text.length; index++) {
    hash = (Math.imul(hash, 31) + text.charCodeAt(index)) >>> 0;
  }
  const [main = [], other = []] = [topics[hash % TOPICS], topics[(hash >>> 10) % TOPICS]];
  const vector = main.slice();
  for (let index = 0; index < DIMENSIONS; index++)
    vector[index] = (main[index] as number) + 0.7 * (other[index] as number);
  return vector;
}

export const embedder: Embedder = { name: "topics", embed: async (texts) => texts.map(vectorOf) };
