import type { LessonContent } from "../core/records/lesson-content.ts";
import type { CallPattern, Trigger } from "../core/records/trigger.ts";
import { readRule } from "./read-rule.ts";

const CACHE_SIZE = 5000;
const triggers = new Map<string, Trigger>();

/** The calls that a hand-written lesson speaks against and for. Only taboos and rules speak against any. */
export function writtenTrigger(lesson: LessonContent): Trigger {
  const { kind, title, symptom, body, steps } = lesson;
  const key = JSON.stringify([kind, title, symptom, body, steps]);
  if (triggers.size >= CACHE_SIZE) triggers.clear();
  const trigger = triggers.get(key) ?? readLesson(lesson);
  triggers.set(key, trigger);
  return trigger;
}

function readLesson({ kind, title, symptom = "", body = "", steps = [] }: LessonContent): Trigger {
  const rulings = [title, body, ...steps].flatMap((text) => text.split(/(?<=[.;!?])\s+|\n/)).map(readRule);
  const remedies = rulings.flatMap(({ advised }) => advised);
  if (kind !== "taboo" && kind !== "rule") return { calls: [], signatures: [], remedies };

  const stated = rulings.flatMap(({ against }) => against);
  // A taboo that only names a command is against it.
  const isBare = kind === "taboo" && stated.length === 0;
  const against = isBare ? readRule(`Never ${title} ${symptom} ${body}`).against.slice(0, 1) : stated;
  const calls = against.map((pattern) => sparing(pattern, remedies));
  return { calls, signatures: [], remedies, preparations: rulings.flatMap(({ first }) => first) };
}

/** "Never `npm install`; use `npm install --ignore-scripts`" must not speak against its own advice. */
function sparing(pattern: CallPattern, remedies: readonly CallPattern[]): CallPattern {
  const narrower = remedies.filter(
    ({ program, has }) => program === pattern.program && pattern.has.every((phrase) => has.includes(phrase)),
  );
  const extras = narrower.flatMap(({ has }) => has.filter((phrase) => !pattern.has.includes(phrase)));
  return { ...pattern, lacks: [...new Set([...pattern.lacks, ...extras])] };
}
