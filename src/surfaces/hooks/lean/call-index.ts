import { fileURLToPath } from "node:url";
import { readCached, writeCached } from "../../../adapters/environment/disk-cache.ts";
import { stampOf, statOf } from "../../../adapters/environment/file-stamp.ts";
import type { LessonContent } from "../../../core/records/lesson-content.ts";
import type { ToolCall } from "../../../core/records/run.ts";
import { writtenTrigger } from "../../../experience/written-trigger.ts";
import { tokensOf } from "../../../reflection/calls/patterns.ts";
import { readCall } from "../../../reflection/calls/read-call.ts";

/** For each content hash, the words that a call must have to fit each of its patterns, as numbers. */
type Index = Record<string, number[][]>;

export interface Indexed {
  /** Tells this set of lessons from others. */
  name: string;
  hashes: readonly string[];
  load(hashes: readonly string[]): (LessonContent & { hash: string })[];
}

/**
 * The hashes of the lessons that may speak against a call: all that do, and few that don't. Reading a written lesson
 * means parsing the commands in it, which is too slow to do for each lesson before each call, so it is cached. The
 * cache holds none of the lessons' words, and so needs no erasing.
 */
export function lessonsNear(call: ToolCall, lessons: Indexed): string[] {
  if (lessons.hashes.length === 0) return [];
  const index = indexOf(lessons);
  const words = new Set(
    readCall(call)
      .flatMap((one) => [one.program, ...tokensOf(one)])
      .map(numberFor),
  );
  return lessons.hashes.filter((hash) =>
    index[hash]?.some((needed) => needed.every((word) => words.has(word))),
  );
}

function indexOf({ name, hashes, load }: Indexed): Index {
  const key = `call-index:${name}`;
  // Another build may read the same lesson differently.
  const build = stampOf(statOf(fileURLToPath(import.meta.url)));
  const cached = readCached<{ build: string; index: Index }>(key);
  const known = cached?.build === build ? cached.index : {};
  const missing = hashes.filter((hash) => known[hash] === undefined);
  if (missing.length === 0) return known;

  for (const lesson of load(missing)) known[lesson.hash] = neededWords(lesson);
  const index = Object.fromEntries(hashes.map((hash) => [hash, known[hash] ?? []]));
  writeCached(key, { build, index });
  return index;
}

/** A word that ends in `=` stands for any value, and so is no word of the call's. */
function neededWords(lesson: LessonContent): number[][] {
  return (lesson.trigger ?? writtenTrigger(lesson)).calls.map(({ program, has }) =>
    [
      program,
      ...has.flatMap((phrase) => phrase.split(" ")).filter((word) => word !== "" && !word.endsWith("=")),
    ].map(numberFor),
  );
}

/** FNV-1a, cut to 16 bits. A collision only costs a closer look. */
function numberFor(word: string): number {
  let hash = 0x811c9dc5;
  for (let index = 0; index < word.length; index++)
    hash = Math.imul(hash ^ word.charCodeAt(index), 0x01000193);
  return (hash ^ (hash >>> 16)) & 0xffff;
}
